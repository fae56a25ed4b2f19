import assert from "node:assert/strict";
import { test } from "node:test";
import schemaFile from "../../shader-lsp.schema.json" with { type: "json" };
import { describeKey, type Schema, suggest } from "../src/settings-schema.ts";

const schema = schemaFile as Schema;
const offered = (above: string[], typed: string) => suggest(schema, above, typed).map(({ text }) => text);

test("the keys of the table that the line is in", () => {
  assert.ok(offered([], "inc").includes("include_dirs"));
  assert.ok(offered(["[[overrides]] # lit", "stage = 'vert'"], "").includes("files"));
  assert.deepEqual(offered(["[variants.low]"], "").sort(), offered(["[[overrides]]"], "variants.high.").sort());
  assert.ok(offered(["[variants.low]"], "").includes("defines"));
  assert.deepEqual(offered(["[defines]"], ""), []);
});

test("only tables in a header, values after a key, and nothing in a comment", () => {
  assert.ok(offered([], "[").includes("severities") && !offered([], "[").includes("target"));
  assert.deepEqual(offered([], 'matrix_order = "'), ['"column"', '"row"']);
  assert.ok(offered(["[severities]"], "unused-variable = ").includes('"off"'));
  assert.deepEqual(offered([], "# tar"), []);
});

test("a key is described, and a value that is spelt like one is not", () => {
  assert.match(describeKey(schema, [], "include_dirs") ?? "", /Folders/);
  assert.equal(describeKey(schema, [], 'entry = "stage'), undefined);
});
