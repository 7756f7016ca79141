import { ChevronsUpDown, Keyboard, Moon, Plus, Settings2, Sun, SunMoon } from "lucide-preact";
import { shortcutNames } from "../../shortcuts/keymap";
import { chooseLanguage, chooseTheme, LANGUAGES, language, THEMES, theme } from "../../state/preferences";
import { linkTo, navigate } from "../../state/route";
import { project, session } from "../../state/session";
import { Button } from "../../ui/Button";
import { Menu, type MenuItem } from "../../ui/Menu";
import { startTicket } from "../create";
import { showHelp } from "./Help";
import logo from "./logo.svg";
import { t } from "./messages";
import { currentView, VIEWS } from "./registry";

const THEME_ICONS = { system: <SunMoon />, light: <Sun />, dark: <Moon /> };
/** Each in its own tongue, so that it can be found from the other. */
const LANGUAGE_NAMES = { en: "English", zh: "中文" };

function settings(): MenuItem[] {
  return [
    ...THEMES.map((value) => ({
      label: t[value],
      icon: THEME_ICONS[value],
      group: t.theme,
      checked: value === theme.value,
      select: () => chooseTheme(value),
    })),
    ...LANGUAGES.map((value) => ({
      label: LANGUAGE_NAMES[value],
      group: t.language,
      checked: value === language.value,
      select: () => chooseLanguage(value),
    })),
    { label: shortcutNames.help, icon: <Keyboard />, hint: "?", select: showHelp },
  ];
}

function projects(): MenuItem[] {
  return session.value.projects.map(({ key, name, prefix }, index) => ({
    label: name,
    hint: prefix,
    checked: key === project.value.key,
    select: () => navigate({ project: index === 0 ? null : key, ticket: null }),
  }));
}

export function TopBar() {
  const { workspace, root } = session.value;
  return (
    <div class="top-bar">
      <img src={logo} alt="" width={20} height={20} />
      <h1 class="truncate wide-only" title={root}>
        {workspace}
      </h1>
      {session.value.projects.length > 1 && (
        <Menu class="project-switcher" label={t.project(project.value.name)} items={projects}>
          <span class="truncate">{project.value.name}</span>
          <ChevronsUpDown />
        </Menu>
      )}
      <nav aria-label={t.views}>
        {VIEWS.map(({ id, name, icon: Icon, Badge }, index) => (
          <a
            key={id}
            class="button tab"
            title={name()}
            aria-current={id === currentView.value.id ? "page" : undefined}
            {...linkTo({ view: index === 0 ? null : id })}
          >
            <Icon />
            <span class="wide-only">{name()}</span>
            {Badge && <Badge />}
          </a>
        ))}
      </nav>
      <Button class="push" variant="primary" icon={Plus} keys="c" onClick={() => startTicket()}>
        <span class="wide-only">{shortcutNames.newTicket}</span>
      </Button>
      <Menu icon={Settings2} label={t.settings} placement="bottom-end" items={settings} />
    </div>
  );
}
