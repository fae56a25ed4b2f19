-- Attaches the server to the files that shaders include but that have another file type, such as `host_device.h`.
local api = vim.api
local server = require('shader_lsp.server')

local M = {}

local function set_of(words)
  return vim.iter(words:gmatch('%S+')):fold({}, function(set, word)
    set[word] = true
    return set
  end)
end

local HEADERS = set_of('h hh hpp hxx cuh inc inl')
local SHADERS = set_of('glsl vert frag comp geom tesc tese mesh rgen rchit vsh fsh hlsl fx usf compute')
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

local function review(client, buffer)
  if client:is_stopped() or not is_file(buffer) or vim.list_contains(server.filetypes(), vim.bo[buffer].filetype) then
    return
  elseif not listed[client][identity_of(api.nvim_buf_get_name(buffer))] then
    return client.attached_buffers[buffer] and vim.lsp.buf_detach_client(buffer, client.id)
  end
  -- One server for a buffer, though two projects may include it. Two would each answer every question.
  if #vim.lsp.get_clients({ bufnr = buffer, name = server.NAME }) == 0 then
    vim.lsp.buf_attach_client(buffer, client.id)
  end
end

--- The handler of `shaderLsp/includedFiles`.
function M.on_list(_, params, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if not client then
    return
  elseif not listed[client] then
    require('shader_lsp.unsaved').guard(client)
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

--- A header may be opened before any shader. A project with no shaders gets no server.
local function start_for_header(buffer)
  -- Neovim can tell from 0.11.2 on.
  local config = vim.lsp.is_enabled and vim.lsp.is_enabled(server.NAME) and vim.lsp.config[server.NAME]
  if not config or type(config.root_dir) == 'function' then
    return
  end
  local root = config.root_dir or (config.root_markers and vim.fs.root(buffer, config.root_markers))
  local function start()
    has_shaders[root] = true
    local own = vim.tbl_extend('force', vim.deepcopy(config), { root_dir = root })
    vim.lsp.start(own, { attach = false, reuse_client = config.reuse_client })
  end
  if root and has_shaders[root] then
    start()
  elseif root and has_shaders[root] == nil then
    has_shaders[root] = false
    find_shader(root, start)
  end
end

function M.watch()
  local group = api.nvim_create_augroup('shader_lsp.included', {})
  -- Later, because at FileType Neovim detaches the clients that are not for that type.
  api.nvim_create_autocmd({ 'BufReadPost', 'BufFilePost', 'FileType' }, {
    group = group,
    callback = vim.schedule_wrap(function(event)
      for client in pairs(listed) do
        review(client, event.buf)
      end
      if is_file(event.buf) and HEADERS[extension_of(api.nvim_buf_get_name(event.buf))] then
        start_for_header(event.buf)
      end
    end),
  })
end

return M
