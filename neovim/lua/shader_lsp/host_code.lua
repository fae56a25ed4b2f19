-- :ShaderHostCode and the code action: a block as host code, in a read-only buffer for each block and language.
local api = vim.api
local server = require('shader_lsp.server')

local M = {}

local FORMATS = { 'c', 'cpp', 'cpp-asserts', 'csharp', 'numpy', 'rust', 'rust-asserts', 'typescript' }

local function buffer_named(name)
  local buffer = vim.iter(api.nvim_list_bufs()):find(function(each)
    return api.nvim_buf_get_name(each) == name
  end)
  if not buffer then
    buffer = api.nvim_create_buf(false, true)
    api.nvim_buf_set_name(buffer, name)
    vim.bo[buffer].bufhidden = 'wipe'
    vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = buffer, desc = 'Close the host code' })
  end
  return buffer
end

function M.open(source, request)
  server.ask(source, 'shaderLsp.hostCode', { block = request.block, format = request.format }, function(failure, code)
    if failure then
      return server.complain(failure)
    end
    local name = request.block .. code.suffix
    local buffer = buffer_named(('shader-lsp://%s/%s'):format(api.nvim_buf_get_name(source), name))
    vim.bo[buffer].modifiable = true
    api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(code.text, '\n', { trimempty = true }))
    vim.bo[buffer].modifiable = false
    -- Only the syntax: a file type would start the host language's server on a file that does not exist.
    vim.bo[buffer].syntax = vim.filetype.match({ filename = name, buf = buffer }) or ''
    if vim.fn.bufwinid(buffer) == -1 then
      api.nvim_open_win(buffer, false, { split = 'right' })
    end
  end)
end

function M.candidates()
  return FORMATS
end

--- Takes `given`; else the only choice; else asks.
local function choose(given, choices, prompt, on_choice)
  if given or #choices == 1 then
    return on_choice(given or choices[1])
  end
  vim.ui.select(choices, { prompt = prompt }, function(choice)
    return choice and on_choice(choice)
  end)
end

function M.run(call)
  local source, given_format, given_block = api.nvim_get_current_buf(), unpack(call.fargs)
  server.ask(source, 'shaderLsp.hostBlocks', { line = vim.fn.line('.') - 1 }, function(failure, answer)
    if failure or #answer.blocks == 0 then
      return server.complain(failure or 'this shader has no uniform or storage blocks')
    end
    local all, at_cursor = {}, {}
    for _, block in ipairs(answer.blocks) do
      table.insert(all, block.name)
      if block.atLine then
        table.insert(at_cursor, block.name)
      end
    end
    choose(given_block, #at_cursor > 0 and at_cursor or all, 'Block', function(block)
      choose(given_format, FORMATS, ('Show %s as'):format(block), function(format)
        M.open(source, { block = block, format = format })
      end)
    end)
  end)
end

return M
