-- Shaders in the strings of host code, and the colours of each dialect.
local cases = {}

local function shared(editor, name)
  return vim.json.decode(table.concat(vim.fn.readfile(editor.root .. '/tests/editors/' .. name)))
end

local function servers(editor)
  return editor.lua('vim.wait(50) return #vim.lsp.get_clients({ _uninitialized = true })')
end

local SHADER = '#version 330\nlayout(std140) uniform Sun { float power; vec3 tint; };\nvoid main() { tint.q; }\n'

for name, text in pairs({ ['a.js'] = 'const é = /* glsl */ `%s`;', ['a.py'] = 'é = """%s"""' }) do
  cases[('a string in %s is checked, and its formatting is left to the host'):format(name)] = function(editor)
    editor.write(name, text:format(SHADER))
    editor.open(name)
    editor.expect(editor.diagnostics, '3 [q] invalid-swizzle')
    editor.keys('/tint<CR>K')
    editor.expect(editor.hover, 'offset 16')
    editor.lua("vim.lsp.buf.rename('shade')")
    editor.expect(editor.text(name), 'vec3 shade;', 'shade.q')
    editor.keys(':ShaderView layout<CR>')
    editor.expect(editor.window(2), 'Sun: uniform block')
    assert(editor.lua("return #vim.lsp.get_clients({ bufnr = 0, method = 'textDocument/formatting' })") == 0)
    assert(not editor.lua('return vim.bo.formatexpr'):find('lsp'))
  end
end

cases['host code starts no server until a shader is typed into it'] = function(editor)
  editor.write('a.js', 'const a = 1;')
  editor.lua("vim.cmd.edit('a.js')")
  assert(servers(editor) == 0)
  editor.keys('oconst b = glsl`void main() { float x = true; }`;<Esc>')
  editor.expect(editor.diagnostics, '2 [true]')
end

cases['the setting keeps the server from host code'] = function(editor)
  editor.lua("vim.lsp.config('shader_lsp', { settings = { shaderLsp = { embedded = false } } })")
  editor.write('a.py', ('A = """%s"""'):format(SHADER))
  editor.lua("vim.cmd.edit('a.py') vim.wait(10000, function() return vim.b.shader_lsp_strings end)")
  assert(editor.lua('return vim.b.shader_lsp_strings') == true and servers(editor) == 0)
end

cases['the signs of a shader are told from other code'] = function(editor)
  local code = [[
    local name, text = ...
    return require('shader_lsp.strings').shows_shader(vim.filetype.match({ filename = name }), vim.split(text, '\n'))]]
  for kind, samples in pairs(shared(editor, 'shader_signs.json')) do
    for _, sample in ipairs(samples) do
      assert(editor.lua(code, unpack(sample)) == (kind == 'shaders'), sample[2])
    end
  end
end

cases['dialects and strings are coloured with no server'] = function(editor)
  editor.lua("vim.lsp.enable('shader_lsp', false)")
  local code = [[
    local line, column = unpack(vim.fn.searchpos('\\V\\C' .. ..., 'cnw'))
    local id = vim.fn.synID(line, column, true)
    return vim.fn.synIDattr(id, 'name'), vim.fn.synIDattr(vim.fn.synIDtrans(id), 'name')]]
  local function colour(word)
    return unpack(editor.lua(('return { (function(...) %s end)(...) }'):format(code), word))
  end
  local wrong = {}
  for _, case in ipairs(shared(editor, 'colours.json')) do
    editor.write(case.file, case.text)
    editor.lua('vim.cmd.edit(...) vim.wait(20)', case.file)
    for kind, wanted in pairs({ types = 'Type', directives = 'PreProc', host = false }) do
      for _, word in ipairs(case[kind] or {}) do
        local group, shown = colour(word)
        local is_ours = group:find('^%a%asl') or group:find('^shader')
        if wanted and not (is_ours and shown == wanted) or not wanted and is_ours then
          table.insert(wrong, ('%s: %s is %s'):format(case.file, word, group))
        end
      end
    end
  end
  assert(#wrong == 0, table.concat(wrong, '\n'))
end

return cases
