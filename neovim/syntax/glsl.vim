" Adds to Neovim's own GLSL syntax: the sections of a file with several stages, and sokol-shdc's tags.
syntax match glslSection /\v^\s*(#\s*(shader|type)\s+\w+|#\[\w+\])/
syntax match glslSection /\v^\s*\@(vs|fs|cs|end|(include_)?block|include|program|module|ctype|header|\w+_(options|type))>.*/
highlight default link glslSection PreProc
