import "./styles/tokens.css";
import "./styles/base.css";
import { mount } from "./features/shell/mount";
import { browserHost } from "./platform/browser/host";
import { httpTransport } from "./platform/browser/transport";

mount({ transport: httpTransport, host: browserHost }, document.getElementById("app") ?? document.body);
