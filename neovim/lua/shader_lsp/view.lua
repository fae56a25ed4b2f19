-- :ShaderView: a read-only split that follows the edits and the cursor of its source.
local api = vim.api
local server = require('shader_lsp.server')

local M = {}

-- The syntax of each view; `source` stands for the shader's own.
local SYNTAXES = {
  tree = 'shader_tree',
  preprocessed = 'source',
  layout = 'shader_layout',
  ir = 'shader_ir',
  spirv = 'shader_spirv',
  compiler = 'shader_spirv',
  metal = 'cpp',
}

---@class ShaderView
---@field name string
---@field source integer
---@field buffer integer
---@field places table<integer, {file: string, line: integer}> by the view's line; lines count from 1
---@field is_busy? boolean
---@field is_stale? boolean

---@type table<integer, ShaderView> by buffer
local views = {}
local namespace = api.nvim_create_namespace('shader_lsp.view')
local marked = {} -- the buffers that have linked lines now

local function file_of(buffer)
  return vim.fs.normalize(api.nvim_buf_get_name(buffer))
end

local function lines_at(buffer, place)
  if not views[buffer] then
    return file_of(buffer) == place.file and { place.line } or {}
  end
  local lines = {}
  for line, each in pairs(views[buffer].places) do
    if each.line == place.line and each.file == place.file then
      table.insert(lines, line)
    end
  end
  table.sort(lines)
  return lines
end

--- Highlights, in the other windows, the lines that match the cursor's, and brings them into sight.
local function link_lines()
  for buffer in pairs(marked) do
    if api.nvim_buf_is_valid(buffer) then
      api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    end
  end
  marked = {}
  if not next(views) then
    return
  end
  local current, cursor = api.nvim_get_current_buf(), vim.fn.line('.')
  local place = { file = file_of(current), line = cursor }
  if views[current] then
    place = views[current].places[cursor]
  end
  for _, window in ipairs(place and api.nvim_tabpage_list_wins(0) or {}) do
    local buffer = api.nvim_win_get_buf(window)
    local lines = buffer ~= current and lines_at(buffer, place) or {}
    if lines[1] and lines[#lines] <= api.nvim_buf_line_count(buffer) then
      marked[buffer] = true
      for _, line in ipairs(lines) do
        api.nvim_buf_set_extmark(buffer, namespace, line - 1, 0, { line_hl_group = 'ShaderLspLinkedLine' })
      end
      if not vim.list_contains(lines, api.nvim_win_get_cursor(window)[1]) then
        api.nvim_win_set_cursor(window, { lines[1], 0 })
      end
    end
  end
end

local function fill(view, listing)
  view.places = {}
  local files = {}
  for line, source in pairs(listing.sources) do
    if source ~= vim.NIL then
      files[source.uri] = files[source.uri] or vim.fs.normalize(vim.uri_to_fname(source.uri))
      view.places[line] = { file = files[source.uri], line = source.line + 1 }
    end
  end
  vim.bo[view.buffer].modifiable = true
  api.nvim_buf_set_lines(view.buffer, 0, -1, false, vim.split(listing.text, '\n'))
  vim.bo[view.buffer].modifiable = false
  link_lines()
end

--- One request is under way at a time; any number of calls meanwhile lead to one more.
local function refresh(view)
  view.is_stale = view.is_busy
  if view.is_busy or not api.nvim_buf_is_loaded(view.source) then
    return
  end
  view.is_busy = true
  server.ask(view.source, 'shaderLsp.view', { view = view.name }, function(failure, listing)
    view.is_busy = false
    if views[view.buffer] then
      fill(view, listing or { text = failure, sources = {} })
      if view.is_stale then
        refresh(view)
      end
    end
  end)
end

local function go_to_source(view)
  local place = view.places[vim.fn.line('.')]
  if not place then
    return
  end
  local buffer = vim.fn.bufadd(place.file)
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    window = api.nvim_open_win(buffer, false, { split = 'above', win = math.max(vim.fn.bufwinid(view.source), 0) })
  end
  api.nvim_set_current_win(window)
  vim.fn.cursor(place.line, 1)
end

local function create(source, name)
  local buffer = api.nvim_create_buf(false, true)
  local view = { name = name, source = source, buffer = buffer, places = {} }
  views[buffer] = view
  api.nvim_buf_set_name(buffer, ('shader-lsp://%s.%s'):format(api.nvim_buf_get_name(source), name))
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].undolevels = -1
  -- Not a shader's file type, which would have the server check the view.
  vim.bo[buffer].filetype = 'shader_view'
  vim.bo[buffer].syntax = SYNTAXES[name] == 'source' and vim.bo[source].filetype or SYNTAXES[name]
  if SYNTAXES[name] == 'source' then
    server.ask(source, 'shaderLsp.context', {}, function(_, context)
      if context and context.program ~= vim.NIL and context.program and views[buffer] then
        vim.bo[buffer].syntax = context.language
      end
    end)
  end
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = buffer, desc = 'Close the view' })
  vim.keymap.set('n', '<CR>', function()
    go_to_source(view)
  end, { buffer = buffer, desc = 'Go to the source line' })
  return view
end

function M.candidates()
  local names = vim.tbl_keys(SYNTAXES)
  table.sort(names)
  return names
end

function M.run(call)
  local name = call.fargs[1] or 'layout'
  local current = api.nvim_get_current_buf()
  local source = views[current] and views[current].source or current
  if not SYNTAXES[name] then
    return server.complain(("there is no view '%s'; use one of %s"):format(name, table.concat(M.candidates(), ', ')))
  elseif not api.nvim_buf_is_loaded(source) or not server.has_shader_code(source) then
    return server.complain('this buffer is not a shader')
  end
  local view = vim.iter(vim.tbl_values(views)):find(function(each)
    return each.source == source and each.name == name
  end) or create(source, name)
  if vim.fn.bufwinid(view.buffer) == -1 then
    local window = api.nvim_open_win(view.buffer, false, { split = call.smods.horizontal and 'below' or 'right' })
    vim.wo[window][0].wrap = false
    vim.wo[window][0].number = false
    vim.wo[window][0].relativenumber = false
  end
  refresh(view)
end

api.nvim_set_hl(0, 'ShaderLspLinkedLine', { link = 'Visual', default = true })
local group = api.nvim_create_augroup('shader_lsp.view', {})
api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI', 'WinEnter' }, { group = group, callback = link_lines })
-- The server publishes diagnostics after each analysis, whether an edit, an include or a setting caused it.
api.nvim_create_autocmd('DiagnosticChanged', {
  group = group,
  callback = function(event)
    for _, view in pairs(views) do
      if view.source == event.buf then
        refresh(view)
      end
    end
  end,
})
api.nvim_create_autocmd('BufWipeout', {
  group = group,
  callback = function(event)
    if views[event.buf] then
      views[event.buf] = nil
      vim.schedule(link_lines)
    end
  end,
})
-- A server that stops leaves its requests unanswered.
api.nvim_create_autocmd('LspDetach', {
  group = group,
  callback = function()
    for _, view in pairs(views) do
      view.is_busy = false
    end
  end,
})

return M
