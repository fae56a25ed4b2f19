-- Attaches the server to files of another type: those that shaders include, and those that hold a shader in a string.
local api = vim.api
local server = require('shader_lsp.server')
local strings = require('shader_lsp.strings')

local M = {}

local function set_of(words)
  return vim.iter(words:gmatch('%S+')):fold({}, function(set, word)
    set[word] = true
    return set
  end)
end

local HEADERS = set_of('h hh hpp hxx cuh inc inl')
local SHADERS = set_of('glsl vert frag comp geom tesc tese mesh rgen rchit vsh fsh hlsl fx usf compute shader')
--- In such a file these are left to its own server and formatter.
local HOSTS_OWN = set_of('formatting rangeFormatting rangesFormatting onTypeFormatting foldingRange documentSymbol')
HOSTS_OWN.selectionRange = true
local ENTRIES_PER_STEP = 500

--- For each client, the files that its server has listed.
---@type table<vim.lsp.Client, table<string, true>>
local listed = setmetatable({}, { __mode = 'k' })
--- By project folder. False while the search is under way, too.
---@type table<string, boolean>
local has_shaders = {}

local function extension_of(name)
  return (name:match('%.(%w+)$') or ''):lower()
end

--- The same for every spelling of a file: through a link, or in another letter case.
local function identity_of(path)
  return vim.uv.fs_realpath(path) or path
end

local function is_file(buffer)
  return api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == '' and api.nvim_buf_get_name(buffer) ~= ''
end

local function is_shader(buffer)
  return vim.list_contains(server.filetypes(), vim.bo[buffer].filetype)
end

--- Not for a user's function, which may take any time.
local function root_of(buffer)
  local config = vim.lsp.config[server.NAME]
  return type(config.root_dir) == 'string' and config.root_dir or vim.fs.root(buffer, config.root_markers or {})
end

local function leave_hosts_their_own(client)
  local supports_method = client.supports_method
  function client.supports_method(self, method, buffer)
    local asked = type(buffer) == 'number' and buffer or 0
    if HOSTS_OWN[method:match('^textDocument/(%a+)$')] and api.nvim_buf_is_valid(asked) and not is_shader(asked) then
      return false
    end
    return supports_method(self, method, buffer)
  end
end

local function holds_shader(client, buffer)
  return vim.b[buffer].shader_lsp_strings and vim.tbl_get(client, 'settings', 'shaderLsp', 'embedded') ~= false
end

local function review(client, buffer)
  if client:is_stopped() or not is_file(buffer) or is_shader(buffer) then
    return
  end
  local is_held = holds_shader(client, buffer) and client.root_dir == root_of(buffer)
  if not is_held and not listed[client][identity_of(api.nvim_buf_get_name(buffer))] then
    return client.attached_buffers[buffer] and vim.lsp.buf_detach_client(buffer, client.id)
  end
  -- One server for a buffer, though two projects may include it. Two would each answer every question.
  if #vim.lsp.get_clients({ bufnr = buffer, name = server.NAME }) == 0 then
    api.nvim_buf_call(buffer, function() -- Neovim asks what the server supports of the current buffer
      vim.lsp.buf_attach_client(buffer, client.id)
    end)
  end
end

--- The handler of `shaderLsp/includedFiles`.
function M.on_list(_, params, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if not client then
    return
  elseif not listed[client] then
    require('shader_lsp.unsaved').guard(client)
    leave_hosts_their_own(client)
  end
  listed[client] = {}
  for _, uri in ipairs(params.uris) do
    listed[client][identity_of(vim.uri_to_fname(uri))] = true
  end
  for _, buffer in ipairs(api.nvim_list_bufs()) do
    review(client, buffer)
  end
end

--- A few entries at a time, so that a large project does not hold up typing.
local function find_shader(root, on_found)
  local next_entry = vim.fs.dir(root, {
    depth = math.huge,
    skip = function(folder)
      local name = vim.fs.basename(folder)
      return not vim.startswith(name, '.') and name ~= 'node_modules'
    end,
  })
  local function step()
    for _ = 1, ENTRIES_PER_STEP do
      local name = next_entry()
      if not name then
        return
      elseif SHADERS[extension_of(name)] then
        return on_found()
      end
    end
    vim.defer_fn(step, 1)
  end
  step()
end

local function enabled_config()
  -- Neovim can tell from 0.11.2 on.
  local config = vim.lsp.is_enabled and vim.lsp.is_enabled(server.NAME) and vim.lsp.config[server.NAME]
  return config and type(config.root_dir) ~= 'function' and config
end

local function start(config, root)
  local own = vim.tbl_extend('force', vim.deepcopy(config), { root_dir = root })
  vim.lsp.start(own, { attach = false, reuse_client = config.reuse_client })
end

--- A header may be opened before any shader. A project with no shaders gets no server.
local function start_for_header(buffer)
  local config = enabled_config()
  local root = config and root_of(buffer)
  if root and has_shaders[root] then
    start(config, root)
  elseif root and has_shaders[root] == nil then
    has_shaders[root] = false
    find_shader(root, function()
      has_shaders[root] = true
      start(config, root)
    end)
  end
end

local function colour_strings(buffer)
  if vim.b[buffer].shader_lsp_strings and vim.list_contains(strings.HOSTS, vim.bo[buffer].syntax) then
    api.nvim_buf_call(buffer, require('shader_lsp.string_syntax').add)
  end
end

local function serve(buffer)
  local config = vim.b[buffer].shader_lsp_strings and enabled_config()
  if config and holds_shader(config, buffer) then
    start(config, root_of(buffer))
  end
  for client in pairs(listed) do
    review(client, buffer)
  end
end

--- The variable is false while the buffer is watched, and true once it has shown a shader.
local function watch_strings(buffer)
  if vim.b[buffer].shader_lsp_strings == nil and vim.list_contains(strings.HOSTS, vim.bo[buffer].filetype) then
    vim.b[buffer].shader_lsp_strings = false
    strings.watch(buffer, function()
      if is_file(buffer) then
        vim.b[buffer].shader_lsp_strings = true
        colour_strings(buffer)
        serve(buffer)
      end
    end)
  end
end

function M.watch()
  local group = api.nvim_create_augroup('shader_lsp.included', {})
  -- Later, because at FileType Neovim detaches the clients that are not for that type.
  api.nvim_create_autocmd({ 'BufReadPost', 'BufFilePost', 'FileType' }, {
    group = group,
    callback = vim.schedule_wrap(function(event)
      if is_file(event.buf) then
        watch_strings(event.buf)
        serve(event.buf)
        if HEADERS[extension_of(api.nvim_buf_get_name(event.buf))] then
          start_for_header(event.buf)
        end
      end
    end),
  })
  api.nvim_create_autocmd('Syntax', {
    group = group,
    callback = vim.schedule_wrap(function(event)
      if is_file(event.buf) then
        colour_strings(event.buf)
      end
    end),
  })
  -- Unloading a buffer, as :edit does, ends the watch on it.
  api.nvim_create_autocmd('BufUnload', {
    group = group,
    callback = function(event)
      vim.b[event.buf].shader_lsp_strings = nil
    end,
  })
end

return M
