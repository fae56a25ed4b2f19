" WGSL, with WESL and naga_oil. The server's semantic tokens colour the names.
if exists('b:current_syntax')
  finish
endif

syntax keyword wgslStatement if else for while loop continuing switch case default return break continue discard
syntax keyword wgslKeyword fn var let const override struct alias enable requires diagnostic const_assert virtual public
syntax keyword wgslImport import as package super
syntax keyword wgslBoolean true false
syntax match wgslType /\v<(bool|[iuf](32|64)|f16|vec[234][iufh]?|mat[234]x[234][fh]?|(binding_)?array|atomic|ptr)>/
syntax match wgslType /\v<texture_(external|(depth_)?(multisampled_|storage_)?([123]d|cube)(_array)?)>/
syntax match wgslType /\v<(sampler(_comparison)?|ray_query|acceleration_structure)>/
syntax match wgslModule /\v<\h\w*\ze::/
syntax match wgslAttribute /@\w\+/
syntax match wgslDirective /\v#(\{\w+\}|else\s+if\w*|\w+)/
syntax match wgslNumber /\v(<0[xX]\x*\.?\x*([pP][-+]?\d+)?|(<\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)[iufh]?/
syntax match wgslString /"[^"]*"/
syntax match wgslLineComment +//.*+ contains=@Spell
syntax region wgslComment start=+/\*+ end=+\*/+ contains=wgslComment,@Spell

highlight default link wgslStatement Statement
highlight default link wgslKeyword Keyword
highlight default link wgslImport Include
highlight default link wgslBoolean Boolean
highlight default link wgslType Type
highlight default link wgslModule Identifier
highlight default link wgslAttribute PreProc
highlight default link wgslDirective PreProc
highlight default link wgslNumber Number
highlight default link wgslString String
highlight default link wgslLineComment Comment
highlight default link wgslComment Comment

let b:current_syntax = 'wgsl'
