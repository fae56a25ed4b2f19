// What Iris declares in the programs for Distant Horizons.

// The kind of the block: one of the DH_BLOCK_ macros.
uniform int dhMaterialId;
