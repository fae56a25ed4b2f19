-- A second Neovim, driven by keys over its RPC channel, so that its events fire as they do for a user.
local PATIENCE_MS = 1000 * tonumber(vim.env.EDITOR_PATIENCE_SECONDS or 180)

return function(channel, folder, root)
  local editor = { folder = folder, root = root }

  function editor.lua(code, ...)
    return vim.rpcrequest(channel, 'nvim_exec_lua', code, { ... })
  end

  function editor.keys(keys)
    vim.rpcrequest(channel, 'nvim_input', keys)
  end

  function editor.write(name, text)
    vim.fn.mkdir(vim.fs.dirname(folder .. '/' .. name), 'p')
    vim.fn.writefile(vim.split(text, '\n'), folder .. '/' .. name)
  end

  --- Waits until the text that `read` returns holds each of the plain strings.
  function editor.expect(read, ...)
    local wanted, text = { ... }, nil
    local holds = vim.wait(PATIENCE_MS, function()
      text = read()
      return vim.iter(wanted):all(function(each)
        return text:find(each, 1, true)
      end)
    end, 50)
    assert(holds, ('expected %s in:\n%s'):format(vim.inspect(wanted), text))
  end

  --- A reader for `expect`, from code that returns lines.
  local function reader(code, ...)
    local arguments = { ... }
    return function()
      return table.concat(editor.lua(code, unpack(arguments)), '\n')
    end
  end

  function editor.open(name)
    editor.lua('vim.cmd.edit(vim.fn.fnameescape(...))', name)
    editor.expect(reader("return { #vim.lsp.get_clients({ bufnr = 0 }) .. ' attached' }"), '1 attached')
  end

  --- Windows are numbered from the left.
  function editor.window(number)
    return reader('return vim.fn.getbufline(vim.fn.winbufnr(...), 1, "$")', number)
  end

  function editor.text(name)
    return reader('return vim.fn.getbufline(..., 1, "$")', name)
  end

  function editor.linked_lines(number)
    local code = [[
      local buffer, lines = vim.fn.winbufnr(...), {}
      local namespace = vim.api.nvim_create_namespace('shader_lsp.view')
      for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, namespace, 0, -1, {})) do
        table.insert(lines, vim.trim(vim.fn.getbufoneline(buffer, mark[2] + 1)))
      end
      return { '<' .. table.concat(lines, '|') .. '>' }]]
    return reader(code, number)
  end

  editor.diagnostics = reader([[
    return vim.tbl_map(function(each)
      local text = vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})[1]
      return ('%d [%s] %s'):format(each.lnum + 1, text, each.code)
    end, vim.diagnostic.get(0))]])
  editor.hover = reader('return vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview or -1), 1, "$")')
  editor.marked_argument = reader([[
    local buffer, marked = vim.fn.winbufnr(vim.b.lsp_floating_preview or -1), {}
    for _, mark in ipairs(buffer > 0 and vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true }) or {}) do
      local _, row, column, details = unpack(mark)
      if details.hl_group == 'LspSignatureActiveParameter' then
        marked = vim.api.nvim_buf_get_text(buffer, row, column, details.end_row, details.end_col, {})
      end
    end
    return { '<' .. table.concat(marked) .. '>' }]])
  editor.quickfix = reader([[
    return vim.tbl_map(function(item)
      return ('%s:%d'):format(vim.fn.bufname(item.bufnr), item.lnum)
    end, vim.fn.getqflist())]])
  editor.cursor = reader("return { ('%s:%d;'):format(vim.fn.expand('%:t'), vim.fn.line('.')) }")
  editor.notices = reader('return _G.notices')
  editor.lua('_G.notices = {} vim.notify = function(text) table.insert(_G.notices, text) end')

  return editor
end
