// Running the campaign: sessions, rulings, members and files. A player finds their own link and bots here.

import { DeviceSettings } from "../device/settings";
import { Devices } from "./Devices";
import { Files } from "./Files";
import { Members } from "./Members";
import { OwnSeat } from "./OwnSeat";
import { Running } from "./Running";

export const Backstage = () => (
  <div class="backstage">
    <div class="rows">
      <Running />
      <Members />
    </div>
    <div class="rows">
      <OwnSeat />
      <Devices />
      <DeviceSettings />
      <Files />
    </div>
  </div>
);
