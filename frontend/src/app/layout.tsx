import type { Viewport } from "next";
import type { ReactNode } from "react";
import { LANGUAGES } from "@/i18n/catalogue";
import { App } from "@/shell/app";
import "./theme.css";

export const viewport: Viewport = { viewportFit: "cover", themeColor: "#0a5573" };

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <noscript>
          {LANGUAGES.map(({ code, locale, noScript }) => (
            <p key={code} lang={locale}>
              {noScript}
            </p>
          ))}
        </noscript>
        <App>{children}</App>
      </body>
    </html>
  );
}
