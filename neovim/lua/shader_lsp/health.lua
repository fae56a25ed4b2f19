-- :checkhealth shader_lsp
local server = require('shader_lsp.server')

local M = {}

local PATIENCE_MS = 30000

local function check_program(command)
  if type(command) ~= 'table' then
    return vim.health.info('A function of yours starts the server, so its program was not checked')
  elseif vim.fn.executable(command[1]) == 0 then
    return vim.health.error(("The program '%s' was not found"):format(command[1]), {
      'Install it with Python 3.11 or later: run `pipx install .` in your clone of shader-lsp.',
      "Or name it: vim.lsp.config('shader_lsp', { cmd = { '/path/to/shader-lsp' } })",
    })
  end
  local call = vim.tbl_filter(function(word)
    return word ~= '--stdio' and word ~= 'serve'
  end, command)
  local result = vim.system(vim.list_extend(call, { '--version' }), { text = true }):wait(PATIENCE_MS)
  if result.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(("'%s' failed with status %d"):format(table.concat(call, ' '), result.code), result.stderr)
  end
end

function M.check()
  vim.health.start('shader-lsp')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  check_program(vim.lsp.config[server.NAME].cmd)
  -- Neovim can tell from 0.11.2 on.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled(server.NAME) then
    vim.health.warn('The server is not enabled', "Add vim.lsp.enable('shader_lsp') to your init.lua.")
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = server.NAME })) do
    local buffers = vim.tbl_count(client.attached_buffers)
    vim.health.ok(('Running in %s; buffers attached: %d'):format(client.root_dir or 'no project', buffers))
  end
end

return M
