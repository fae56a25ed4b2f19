" The view 'tree'.
if exists('b:current_syntax')
  finish
endif

syntax match Number /\v-?<\d+(\.\d*)?(e[-+]?\d+)?/
syntax match Comment /\v^\S+:(\d+|\?)\s/
syntax match Identifier /'[^']*'/
syntax match Function /\vFunction (Definition|Call): \w+/
syntax match Type /\v\(( |const |layout\().*\)$/

let b:current_syntax = 'shader_tree'
