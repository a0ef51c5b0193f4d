// The official MCP client SDK, over HTTP.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { serve } from "./server.js";

/**
 * @param {string} url
 * @param {Record<string, string>} headers
 */
async function connect(url, headers) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } }));
  return client;
}

test("the SDK calls every tool with a token, and none without", async (t) => {
  const { url, run, stop } = await serve({ sample: true });
  t.after(stop);
  await assert.rejects(connect(url, {}), /unauthenticated/);

  const { token } = run(["token", "create", "codex", "--kind", "agent"]);
  const client = await connect(url, { Authorization: `Bearer ${token}` });
  t.after(() => client.close());
  const unused = new Set((await client.listTools()).tools.map(({ name }) => name));
  const call = async (/** @type {string} */ name, /** @type {object} */ given) => {
    const result = await client.callTool({ name, arguments: given });
    assert.ok(!result.isError, result.content[0].text);
    unused.delete(name);
    return result.structuredContent;
  };

  assert.match((await call("get_wakeup_context", { task: "retries" })).text, /^Ground truth:/);
  const [{ id, in_brief }] = (await call("search", { query: "how are failed payments retried" })).hits;
  assert.deepEqual([id, in_brief], ["docs/adr/0005-payment-retries-with-backoff.md", true]);
  const note = await call("remember", { text: "The gateway's sandbox is slow." });
  assert.equal((await call("get", note)).owner, "codex");
  assert.equal(
    (await call("check_draft", { text: "Failed payments are retried until they succeed." })).verdict,
    "reject",
  );
  assert.equal((await call("submit_draft", { id: "guide", text: "Tea is served at four.", cites: [id] })).queued, true);
  assert.equal((await call("get_support", { id: "guide" })).evidence[0].id, id);
  assert.deepEqual([...unused], []);

  run(["token", "revoke", "codex"]);
  await assert.rejects(call("search", { query: "payments" }), /unauthenticated/);
});
