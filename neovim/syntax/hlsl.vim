" HLSL, as C with more words. The server's semantic tokens colour the names.
if exists('b:current_syntax')
  finish
endif

runtime! syntax/c.vim
syntax keyword Statement discard
syntax keyword Boolean true false
syntax keyword Structure cbuffer tbuffer class interface namespace template typename
syntax keyword StorageClass in out inout uniform groupshared precise row_major column_major nointerpolation
syntax keyword StorageClass noperspective centroid globallycoherent packoffset
syntax clear cType
syntax match Type /\v<(void|vector|matrix|dword|(bool|u?int|half|float|double|min1[026](float|u?int))((16|32|64)_t)?([1-4](x[1-4])?)?)>/
syntax match Type /\v<(RW|Append|Consume)?(Texture(\dD|Cube)(MS)?(Array)?|(Structured|ByteAddress|Constant)?Buffer)>/
syntax match Type /\v<Sampler(Comparison)?State>/
syntax match Special /\c\<SV_\w\+/

let b:current_syntax = 'hlsl'
