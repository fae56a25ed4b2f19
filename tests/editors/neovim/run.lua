-- Runs each case in a Neovim of its own, set up as a user would: nvim --clean -l run.lua [part of a name]
local here = vim.fn.fnamemodify(arg[0], ':p:h')
local root = vim.fn.fnamemodify(here, ':h:h:h')
local INIT = ("vim.opt.runtimepath:prepend(%q) vim.lsp.enable('shader_lsp')"):format(root .. '/neovim')

local function run(case)
  local home = vim.fn.tempname()
  local folder = home .. '/shaders'
  vim.fn.mkdir(folder, 'p')
  assert(vim.system({ 'cp', '-R', root .. '/examples/.', folder }):wait().code == 0)
  vim.fn.writefile({ INIT }, home .. '/init.lua')
  local env = { XDG_CONFIG_HOME = home, XDG_DATA_HOME = home, XDG_STATE_HOME = home }
  local command = { vim.v.progpath, '--embed', '--headless', '-n', '-i', 'NONE', '-u', home .. '/init.lua' }
  local channel = vim.fn.jobstart(command, { rpc = true, cwd = folder, env = env })
  local editor = dofile(here .. '/editor.lua')(channel, folder, root)
  local passed, failure = xpcall(function()
    case(editor)
    assert(editor.lua('return vim.v.errmsg') == '', editor.lua('return vim.v.errmsg'))
  end, debug.traceback)
  vim.fn.jobstop(channel)
  vim.fn.jobwait({ channel }, 10000)
  return passed, failure
end

local cases = vim.tbl_extend('error', dofile(here .. '/cases.lua'), dofile(here .. '/strings.lua'))
local ran, failed = 0, 0
for name, case in vim.spairs(cases) do
  if name:find(arg[1] or '', 1, true) then
    local passed, failure = run(case)
    io.stdout:write(passed and ('ok      %s\n'):format(name) or ('FAILED  %s\n%s\n'):format(name, failure))
    ran, failed = ran + 1, failed + (passed and 0 or 1)
  end
end
io.stdout:write(('Neovim: %d of %d passed\n'):format(ran - failed, ran))
os.exit((ran == 0 or failed > 0) and 1 or 0)
