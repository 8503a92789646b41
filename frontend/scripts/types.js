// Writes the API's types from the hub's own schema, to the path given or to src/api/schema.d.ts.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const python = process.env.PYTHON ?? "../.venv/bin/python";
const script =
  "import json; from dewline.web import openapi, routes; print(json.dumps(openapi.document(routes.ROUTES)))";
const schema = execFileSync(python, ["-c", script], { encoding: "utf8", maxBuffer: 2 ** 24 });
const types = await openapiTS(JSON.parse(schema), { defaultNonNullable: false });
writeFileSync(
  process.argv[2] ?? "src/api/schema.d.ts",
  `// Made by \`npm run types\`. Do not edit.\n${astToString(types)}`,
);
