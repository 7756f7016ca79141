import "./styles/tokens.css";
import "./styles/base.css";
import { mount } from "./features/shell/mount";
import { browserAddress } from "./platform/browser/address";
import { browserHost } from "./platform/browser/host";
import { httpTransport } from "./platform/browser/transport";

mount(
  { transport: httpTransport, host: browserHost, address: browserAddress },
  document.getElementById("app") ?? document.body,
);
