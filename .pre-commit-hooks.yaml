- id: shader-lsp
  name: shader-lsp
  description: Check GLSL, HLSL and WGSL shaders.
  entry: shader-lsp check --force-exclude
  language: python
  # Not .vs, .fs, .gs and .cs, which other languages use too; add yours with `files`.
  files: '(?i)\.(glsl|vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall|vsh|fsh|hlsl|hlsli|fx|fxh|compute|usf|ush|cginc|wgsl)$'
  types: [text]
  require_serial: true # it uses all cores itself
