-- Uses the language server as a person would, and prints what Neovim then shows. See test_neovim.py.
local plugin_agent, second_folder = arg[1], arg[2]

local function flagged()
  local names = {}
  for _, found in ipairs(vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })) do
    names[vim.fs.basename(vim.api.nvim_buf_get_name(found.bufnr))] = true
  end
  return vim.fn.sort(vim.tbl_keys(names))
end

local function once_there_are(count)
  vim.wait(30000, function() return #flagged() == count end, 20)
  return flagged()
end

vim.cmd.edit(plugin_agent)
local seen = { at_first = once_there_are(3) }
vim.lsp.buf.add_workspace_folder(second_folder)
seen.with_second_folder = once_there_are(4)

vim.api.nvim_win_set_cursor(0, { 2, 0 })
vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true })
seen.after_the_fix = once_there_are(3)
vim.cmd.write()

local hover = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-8"), 30000)
seen.hover = select(2, next(hover)).result.contents.value

vim.fn.writefile({ "---", "description: Mended outside the editor", "---", "Help." }, "web/.github/agents/nested.agent.md")
seen.after_a_change_on_disk = once_there_are(2)
io.stdout:write(vim.json.encode(seen))
