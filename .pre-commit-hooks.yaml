- id: shader-lsp
  name: shader-lsp
  description: Check GLSL, HLSL, WGSL, Unity and Godot shaders.
  entry: shader-lsp check --force-exclude
  language: python
  # Not .vs, .fs, .gs and .cs, which other languages use too; add yours with `files`.
  files: '(?i)\.(glsl|vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall|vsh|fsh|gsh|hlsl|hlsli|fx|fxh|compute|usf|ush|cginc|shader|wgsl|wesl|gdshader|gdshaderinc)$'
  types: [text]
  require_serial: true # it uses all cores itself
- id: shader-lsp-format
  name: shader-lsp format
  description: Format GLSL, HLSL, WGSL, Unity and Godot shaders.
  entry: shader-lsp format --force-exclude
  language: python
  files: '(?i)\.(glsl|vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall|vsh|fsh|gsh|hlsl|hlsli|fx|fxh|compute|usf|ush|cginc|shader|wgsl|wesl|gdshader|gdshaderinc)$'
  types: [text]
  require_serial: true
- id: shader-lsp-layout
  name: shader-lsp layout
  description: Check that generated host code matches the shaders. Give the paths, --emit and -o as `args`.
  entry: shader-lsp layout --check
  language: python
  pass_filenames: false
  always_run: true # a header, a settings file or the output itself may be what changed
