import assert from "node:assert/strict";
import { test } from "node:test";
import samples from "../../tests/editors/shader_signs.json" with { type: "json" };
import { showsShader } from "../src/shader-signs.ts";

test("the signs of a shader are told from other code", () => {
  for (const [kind, cases] of Object.entries(samples)) {
    for (const [name = "", text = ""] of cases) {
      assert.equal(showsShader(name, text), kind === "shaders", text);
    }
  }
});

test("a minified bundle, and a file that is no host's, hold none", () => {
  for (const name of ["a.min.js", "a.md"]) {
    assert.equal(showsShader(name, "glsl`void main() {}`"), false);
  }
});
