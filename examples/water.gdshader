shader_type spatial;
render_mode blend_mix, cull_disabled;

#define WAVES 3

struct Wave {
	vec2 direction;
	float height;
};

group_uniforms surface;
uniform vec4 tint : source_color = vec4(0.1, 0.4, 0.6, 0.8);
uniform float speed : hint_range(0.0, 4.0, 0.1) = 1;
group_uniforms;
uniform sampler2D ripples : hint_normal, repeat_enable;

const float HEIGHTS[WAVES] = {0.2, 0.1, 0.05};

varying float crest;

// How high one wave stands at a place.
float height_of(Wave wave, vec2 place) {
	return wave.height * sin(dot(wave.direction, place) + TIME * speed);
}

void vertex() {
	float total = 0.0;
	for (int i = 0; i < HEIGHTS.length(); i++) {
		float angle = float(i) * TAU / float(WAVES);
		total += height_of(Wave(vec2(cos(angle), sin(angle)), HEIGHTS[i]), VERTEX.xz);
	}
	VERTEX.y += total;
	crest = smoothstep(0.2, 0.35, total);
}

void fragment() {
	if (tint.a < 0.01) {
		discard;
	}
	ALBEDO = mix(tint.rgb, vec3(1), crest);
	ALPHA = FRONT_FACING ? tint.a : 1.0;
	NORMAL_MAP = texture(ripples, UV + TIME * 0.02).rgb;
}
