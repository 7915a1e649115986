// Start `graphmem serve --http 127.0.0.1:7718`, then run `npm install && npm start` here.
import createClient from "openapi-fetch";
import type { paths } from "./graphmem.js";

const token = process.env.GRAPHMEM_TOKEN;
const memory = createClient<paths>({
  baseUrl: process.env.GRAPHMEM_URL ?? "http://127.0.0.1:7718",
  headers: token ? { authorization: `Bearer ${token}` } : {},
});

const observations = [{ text: "fare-rules depends on geo-cache." }, { text: "ticket-web calls fare-rules." }];
await memory.POST("/v1/Remember", { body: { observations } });

const { data, error } = await memory.POST("/v1/Recall", { body: { query: "What breaks if geo-cache goes down?" } });
if (error) throw new Error(`${error.reason}: ${error.message}`);
for (const answer of data.recall?.answers ?? []) {
  console.log(answer.entity, answer.path.map((fact) => fact.evidence[0].sentence));
}
