/* with-variables.exe NAME=VALUE... -- PROGRAM ARGUMENT...: as env(1) does. It exits with the program's code. */
#include <windows.h>
#include <stdio.h>
#include <wchar.h>

int wmain(int count, wchar_t **words) {
  for (int n = 1; n < count && wcscmp(words[n], L"--") != 0; n++) {
    wchar_t *equals = wcschr(words[n], L'=');
    *equals = 0;
    SetEnvironmentVariableW(words[n], equals + 1);
  }
  /* The rest of the line is passed on as it is, so that its quoting stays. */
  wchar_t *line = wcsstr(GetCommandLineW(), L" -- ") + wcslen(L" -- ");
  /* Whatever the program has started ends when this one does, also when it is killed. */
  HANDLE job = CreateJobObjectW(NULL, NULL);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  STARTUPINFOW start = {sizeof start};
  PROCESS_INFORMATION process;
  if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start, &process)) {
    fprintf(stderr, "cannot start %ls: error %lu\n", line, GetLastError());
    return 127;
  }
  AssignProcessToJobObject(job, process.hProcess);
  ResumeThread(process.hThread);
  DWORD code;
  WaitForSingleObject(process.hProcess, INFINITE);
  GetExitCodeProcess(process.hProcess, &code);
  return code;
}
