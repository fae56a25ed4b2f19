-- Finds the server's program, and runs its commands.
local M = {}

M.NAME = 'shader_lsp'

function M.filetypes()
  return vim.lsp.config[M.NAME].filetypes
end

--- A shader, a file that one includes, or one that holds a shader.
function M.has_shader_code(buffer)
  return vim.list_contains(M.filetypes(), vim.bo[buffer].filetype)
    or #vim.lsp.get_clients({ bufnr = buffer, name = M.NAME }) > 0
end

--- The one on PATH; failing that, the one in the `.venv` of the clone that holds this plugin.
function M.program()
  if vim.fn.executable('shader-lsp') == 0 then
    local clone = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h')
    local folder = vim.fn.has('win32') == 1 and 'Scripts' or 'bin'
    local own = vim.fn.exepath(vim.fs.joinpath(clone, '.venv', folder, 'shader-lsp'))
    if own ~= '' then
      return own
    end
  end
  return 'shader-lsp'
end

function M.complain(message)
  vim.notify('shader-lsp: ' .. message, vim.log.levels.ERROR)
end

--- The cursor picks one of a file's programs.
local function position_in(buffer, client)
  local window = buffer == vim.api.nvim_get_current_buf() and 0 or vim.fn.bufwinid(buffer)
  return window ~= -1 and vim.lsp.util.make_position_params(window, client.offset_encoding).position or nil
end

--- Calls `on_answer(failure, result)`, with one of the two.
function M.ask(buffer, command, argument, on_answer)
  local client = vim.lsp.get_clients({ bufnr = buffer, name = M.NAME })[1]
  local place = client and { uri = vim.uri_from_bufnr(buffer), position = position_in(buffer, client) }
  local is_sent = client
    and client:request('workspace/executeCommand', {
      command = command,
      arguments = { vim.tbl_extend('error', place, argument) },
    }, function(failure, result)
      on_answer(failure and failure.message, result)
    end, buffer)
  if not is_sent then
    on_answer('the server is not attached to this buffer; see :checkhealth shader_lsp')
  end
end

return M
