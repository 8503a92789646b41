import vitals from "eslint-config-next/core-web-vitals";
import typescript from "eslint-config-next/typescript";
import { defineConfig, globalIgnores } from "eslint/config";

export default defineConfig([
  ...vitals,
  ...typescript,
  globalIgnores([".next/", "out/", "next-env.d.ts", "src/api/schema.d.ts", "src/i18n/generated/"]),
  // Text from users and from the serial line must stay text.
  { rules: { "react/no-danger": "error" } },
  { rules: { "no-restricted-imports": ["error", { name: "next/link", message: "Use @/ui/link." }] } },
]);
