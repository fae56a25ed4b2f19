-- The shader file types that Neovim lacks, or gives to other languages.
local M = {}

local LINES_READ = 200
local VERSION = '^%s*#%s*version%s+%d'
local MAIN = '%f[%w]void%s+main%s*%('

--- Says GLSL if a line matches one of the patterns, and otherwise leaves the file to Neovim.
local function glsl_if(patterns)
  return function(_, buffer)
    for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, LINES_READ, false) or {}) do
      for _, pattern in ipairs(patterns) do
        if line:find(pattern) then
          return 'glsl'
        end
      end
    end
  end
end

function M.add()
  local extension, pattern = { mesh = 'glsl', gsh = 'glsl', gdshaderinc = 'gdshader' }, {}
  for _, each in ipairs({ 'hlsl', 'hlsli', 'fx', 'fxh', 'compute', 'usf', 'ush', 'cginc' }) do
    extension[each] = 'hlsl'
  end
  for _, each in ipairs({ 'vs', 'fs', 'gs', 'tcs', 'tes', 'cs' }) do
    pattern['.*%.' .. each] = glsl_if({ VERSION })
  end
  for _, each in ipairs({ 'vsh', 'fsh', 'task' }) do
    pattern['.*%.' .. each] = glsl_if({ VERSION, MAIN })
  end
  pattern['.*/shaders/.*%.csh'] = 'glsl' -- a Minecraft pack's compute shader, and not a C shell script
  vim.filetype.add({ extension = extension, pattern = pattern })
end

return M
