-- Keeps the server from computing an edit from the disk's copy of a file that has unsaved changes.
--
-- It may not be attached to every file that it edits: it has yet to list a header, or the file belongs to another
-- project. So before it is asked for an edit, it is lent the text of each unsaved buffer.
local api = vim.api
local server = require('shader_lsp.server')

local M = {}

local ASKS_FOR_EDITS = {
  ['textDocument/rename'] = true,
  ['textDocument/codeAction'] = true,
  ['codeAction/resolve'] = true,
}

local function text_of(buffer)
  return table.concat(api.nvim_buf_get_lines(buffer, 0, -1, true), '\n') .. '\n'
end

--- Each loaded file's count of changes.
local function change_counts()
  local counts = {}
  for _, buffer in ipairs(api.nvim_list_bufs()) do
    if api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == '' and api.nvim_buf_get_name(buffer) ~= '' then
      counts[buffer] = api.nvim_buf_get_changedtick(buffer)
    end
  end
  return counts
end

--- Neovim itself checks the version of an edit's first file only.
local function changed_file(edit, counts)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    uris[#uris + 1] = change.textDocument and change.textDocument.uri
  end
  for buffer, count in pairs(change_counts()) do
    local is_changed = count ~= counts[buffer] and (counts[buffer] or vim.bo[buffer].modified)
    if is_changed and vim.iter(uris):map(vim.uri_to_bufnr):find(buffer) then
      return vim.fn.fnamemodify(api.nvim_buf_get_name(buffer), ':.')
    end
  end
end

function M.guard(client)
  ---@type table<integer, {uri: string, count: integer}> by buffer
  local lent = {}

  local function take_back(buffer)
    if lent[buffer] and not client.attached_buffers[buffer] and not client:is_stopped() then
      client:notify('textDocument/didClose', { textDocument = { uri = lent[buffer].uri } })
    end
    lent[buffer] = nil
  end

  local function lend(buffer, count)
    lent[buffer] = { uri = vim.uri_from_bufnr(buffer), count = count }
    local document = { uri = lent[buffer].uri, languageId = 'plaintext', version = 0, text = text_of(buffer) }
    client:notify('textDocument/didOpen', { textDocument = document })
  end

  api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI', 'BufWritePost', 'BufUnload' }, {
    callback = function(event)
      take_back(event.buf)
      return client:is_stopped() -- which ends this autocommand
    end,
  })

  -- Neovim has no event before a request is sent.
  local request = client.request
  function client.request(self, method, params, handler, buffer)
    if not ASKS_FOR_EDITS[method] or not handler then
      return request(self, method, params, handler, buffer)
    end
    local counts = change_counts()
    for each, count in pairs(counts) do
      if lent[each] and lent[each].count ~= count then
        take_back(each)
      end
      if vim.bo[each].modified and not lent[each] and not client.attached_buffers[each] then
        lend(each, count)
      end
    end
    local function on_answer(failure, result, ...)
      local file = type(result) == 'table' and changed_file(result.edit or result, counts)
      if file then
        return server.complain(('%s changed meanwhile, so nothing was edited; try again'):format(file))
      end
      return handler(failure, result, ...)
    end
    -- With no buffer named, Neovim first sends the pending changes of all buffers, not only of this one.
    return request(self, method, params, on_answer, buffer ~= api.nvim_get_current_buf() and buffer or nil)
  end
end

return M
