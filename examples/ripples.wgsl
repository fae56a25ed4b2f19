// Ripples on water: a compute pass moves the heights on, and a draw shades them.

struct Water {
    tint: vec3f,
    // Fits into the four bytes after `tint`.
    damping: f32,
    to_clip: mat4x4f,
    light: vec3f,
}

struct Cell {
    height: f32,
    speed: f32,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) height: f32,
}

// The side of the square grid, in cells.
const SIDE = 256;
const NEIGHBOURS = array(vec2(-1, 0), vec2(1, 0), vec2(0, -1), vec2(0, 1));
const_assert SIDE % 8 == 0;

override stiffness = 0.25;

@group(0) @binding(0) var<uniform> water: Water;
@group(0) @binding(1) var<storage> before: array<Cell>;
@group(0) @binding(2) var<storage, read_write> after: array<Cell>;
@group(1) @binding(0) var floor_texture: texture_2d<f32>;
@group(1) @binding(1) var floor_sampler: sampler;

@compute @workgroup_size(8, 8)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2i(id.xy);
    var cell = before[index_of(place)];
    var pull = 0.0;
    for (var i = 0; i < 4; i++) {
        pull += before[index_of(place + NEIGHBOURS[i])].height - cell.height;
    }
    accelerate(&cell, pull * stiffness);
    after[index_of(place)] = cell;
}

fn accelerate(cell: ptr<function, Cell>, force: f32) {
    cell.speed = (cell.speed + force) * water.damping;
    cell.height += cell.speed;
}

// Places beyond the edge take the nearest cell.
fn index_of(place: vec2i) -> i32 {
    let inside = clamp(place, vec2(0), vec2(SIDE - 1));
    return inside.y * SIDE + inside.x;
}

@vertex
fn lift(@location(0) uv: vec2f) -> Varyings {
    let height = before[index_of(vec2i(uv * SIDE))].height;
    return Varyings(water.to_clip * vec4(uv.x, height, uv.y, 1), uv, height);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let slope = vec2(dpdx(in.height), dpdy(in.height));
    let normal = normalize(vec3(-slope.x, 1, -slope.y));
    let ground = textureSample(floor_texture, floor_sampler, in.uv + 0.1 * slope).rgb;
    return vec4(ground * water.tint * saturate(dot(normal, water.light)), 1);
}
