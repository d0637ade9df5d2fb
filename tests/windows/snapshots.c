/* Just enough of the process snapshot API to list a process's threads. Wine 10 lacks it, and without it the CLI aborts
 * when it starts a hook. */
#include <windows.h>
#include <tlhelp32.h>
#include <stdlib.h>
#include <string.h>

#define API __declspec(dllexport) DWORD WINAPI
#define MAX_THREADS 1024
/* Where PSS_THREAD_ENTRY has these fields, counted in DWORDs. */
#define PROCESS_ID 4
#define THREAD_ID 5

typedef struct {
  DWORD process, count, threads[MAX_THREADS];
} Snapshot;

API PssCaptureSnapshot(HANDLE process, DWORD what, DWORD context, Snapshot **out) {
  Snapshot *snapshot = *out = calloc(1, sizeof *snapshot);
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 thread = {sizeof thread};
  snapshot->process = GetProcessId(process);
  for (BOOL more = Thread32First(all, &thread); more && snapshot->count < MAX_THREADS; more = Thread32Next(all, &thread))
    if (thread.th32OwnerProcessID == snapshot->process) snapshot->threads[snapshot->count++] = thread.th32ThreadID;
  CloseHandle(all);
  return ERROR_SUCCESS;
}

API PssWalkSnapshot(Snapshot *snapshot, DWORD kind, DWORD *marker, DWORD *entry, DWORD size) {
  if (*marker >= snapshot->count) return ERROR_NO_MORE_ITEMS;
  memset(entry, 0, size);
  entry[PROCESS_ID] = snapshot->process;
  entry[THREAD_ID] = snapshot->threads[(*marker)++];
  return ERROR_SUCCESS;
}

API PssFreeSnapshot(HANDLE process, Snapshot *snapshot) {
  free(snapshot);
  return ERROR_SUCCESS;
}

API PssWalkMarkerCreate(void *allocator, DWORD **out) {
  *out = calloc(1, sizeof(DWORD));
  return ERROR_SUCCESS;
}

API PssWalkMarkerFree(DWORD *marker) {
  free(marker);
  return ERROR_SUCCESS;
}
