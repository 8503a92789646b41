import { type ComponentProps, useState } from "react";
import { useLocale } from "@/i18n/locale";
import { asThousands, parseNumber } from "@/lib/numbers";
import { Input } from "./form";

type Props = Omit<ComponentProps<typeof Input>, "type" | "min" | "max" | "value" | "defaultValue"> & {
  min: number;
  max: number;
  whole?: boolean;
  defaultValue?: number | null;
};

/** A text input, since the browser's own number input goes by the browser's language and may read 1,5 as 15. */
export function NumberInput({ min, max, whole, defaultValue, problem, onChange, ...props }: Props) {
  const { messages, format } = useLocale();
  const t = messages.input;
  const mark = format.number(0.5).charAt(1);
  const write = (value: number) => String(value).replace(".", mark);
  const [text, setText] = useState(defaultValue == null ? "" : write(defaultValue));
  const fits = (value: number) => min <= value && value <= max;

  function check() {
    if (!text) return undefined;
    const value = parseNumber(text);
    const thousands = asThousands(text, mark);
    if (whole && !Number.isInteger(value)) return t.notWhole;
    if (Number.isNaN(value)) return t.notNumber({ example: write(1.5) });
    if (thousands !== null && fits(thousands)) return t.ambiguous({ whole: write(thousands), decimal: write(value) });
    return fits(value) ? problem : t.outOfRange({ min: write(min), max: write(max) });
  }

  return (
    <Input
      // An iPhone's number pads have no minus sign.
      inputMode={min < 0 ? "text" : whole ? "numeric" : "decimal"}
      autoComplete="off"
      value={text}
      problem={check()}
      onChange={(event) => {
        setText(event.target.value);
        onChange?.(event);
      }}
      {...props}
    />
  );
}
