import {
  Bell,
  ChartLine,
  Ellipsis,
  FileUp,
  LogIn,
  RadioTower,
  Settings,
  Sprout,
  WifiOff,
  Workflow,
} from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { offlineSince } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { cn } from "@/lib/cn";
import { Dialog, DialogButton } from "@/ui/dialog";
import { Toast } from "@/ui/feedback";
import { Link } from "@/ui/link";
import { LoginForm } from "./login";
import { Logo } from "./logo";
import { useSession } from "./session";

export function AppLayout({ children }: { children: ReactNode }) {
  const { messages } = useLocale();
  const session = useSession();
  // Offline, the page turns grey, so that an outdated green level is not trusted.
  const offline = offlineSince.useValue() !== null;
  return (
    <div className="lg:pl-56 print:pl-0">
      <a href="#content" className="fixed -top-20 left-3 z-50 rounded-xl bg-card p-3 link focus:top-3 print:hidden">
        {messages.shell.skip}
      </a>
      <ConnectionBanner />
      <header className="flex items-center justify-between gap-3 px-4 pt-3 lg:fixed lg:inset-y-0 lg:left-0 lg:w-56 lg:flex-col lg:items-stretch lg:border-r lg:bg-card lg:px-3 lg:py-6 print:hidden">
        <div>
          <div className="flex lg:px-2">
            <Logo />
          </div>
          <SideNavigation />
        </div>
        {session && !session.may_write && (
          <DialogButton
            size="small"
            dialog={(close) => (
              <Dialog title={messages.shell.logIn} note={messages.shell.logInToChange} onClose={close}>
                <LoginForm />
              </Dialog>
            )}
          >
            <LogIn />
            {messages.shell.logIn}
          </DialogButton>
        )}
      </header>
      <main
        id="content"
        className={cn("mx-auto max-w-7xl px-4 pt-4 pb-28 lg:px-8 lg:py-7 print:p-0", offline && "grayscale")}
      >
        {children}
      </main>
      <Toast />
      <TabBar />
    </div>
  );
}

function ConnectionBanner() {
  const { messages, format } = useLocale();
  const since = offlineSince.useValue();
  if (since === null) return null;
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <div role="alert" className="sticky top-0 z-30 flex items-center justify-center gap-3 bg-ink px-4 py-3 text-page">
      <WifiOff className="size-6 shrink-0" />
      <p>
        <b>{messages.shell.offline}</b> {messages.shell.offlineSince({ time: format.dayAndClock(since, zone) })}
      </p>
    </div>
  );
}

const PAGES = [
  { name: "today", href: "/", paths: /^\/(field\/.*)?$/, Icon: Sprout },
  { name: "alerts", href: "/alerts/", paths: /^\/alerts/, Icon: Bell },
  { name: "history", href: "/history/", paths: /^\/history/, Icon: ChartLine },
  { name: "stations", href: "/stations/", paths: /^\/station/, Icon: RadioTower },
  { name: "import", href: "/import/", paths: /^\/import/, Icon: FileUp },
  { name: "pipeline", href: "/pipeline/", paths: /^\/pipeline/, Icon: Workflow },
  { name: "settings", href: "/settings/", paths: /^\/settings/, Icon: Settings },
] as const;
const TAB_COUNT = 4;

const ROW =
  "flex min-h-12 items-center gap-3 rounded-xl px-3 font-semibold text-muted hover:bg-well current:bg-brand-soft current:text-brand";
const TAB =
  "flex min-h-16 min-w-0 flex-col items-center justify-center gap-1 border-t-3 border-transparent text-xs font-semibold text-muted -outline-offset-3 current:border-brand current:text-brand";

function Links({
  from = 0,
  to,
  className,
  onNavigate,
}: {
  from?: number;
  to?: number;
  className: string;
  onNavigate?: () => void;
}) {
  const { messages } = useLocale();
  const path = usePathname();
  return PAGES.slice(from, to).map(({ name, href, paths, Icon }) => (
    <Link key={name} href={href} aria-current={paths.test(path) && "page"} className={className} onClick={onNavigate}>
      <Icon className="size-5.5" />
      {messages.pages[name]}
    </Link>
  ));
}

function SideNavigation() {
  return (
    <nav className="mt-7 hidden space-y-1 lg:block">
      <Links className={ROW} />
    </nav>
  );
}

/** On a phone, the pages used daily are tabs, and the rest are behind "More". */
function TabBar() {
  const { messages } = useLocale();
  const path = usePathname();
  const [open, setOpen] = useState(false);
  return (
    <nav className="fixed inset-x-0 bottom-0 z-30 grid grid-cols-5 border-t bg-card pb-[env(safe-area-inset-bottom)] lg:hidden print:hidden">
      <Links to={TAB_COUNT} className={TAB} />
      <button
        type="button"
        aria-haspopup="dialog"
        aria-current={PAGES.slice(TAB_COUNT).some(({ paths }) => paths.test(path))}
        className={TAB}
        onClick={() => setOpen(true)}
      >
        <Ellipsis className="size-5.5" />
        {messages.shell.more}
      </button>
      {open && (
        <Dialog title={messages.shell.more} onClose={() => setOpen(false)}>
          <div className="space-y-1">
            <Links from={TAB_COUNT} className={ROW} onNavigate={() => setOpen(false)} />
          </div>
        </Dialog>
      )}
    </nav>
  );
}
