// A component that is drawn again only for other props, or for a signal that it reads.

import { Component, type FunctionComponent } from "preact";

export const memo = <Props extends object>(Inner: FunctionComponent<Props>) =>
  class extends Component<Props> {
    override shouldComponentUpdate(next: Props) {
      const [now, names] = [this.props as Props, Object.keys({ ...this.props, ...next }) as (keyof Props)[]];
      return names.some((name) => now[name] !== next[name]);
    }

    override render() {
      return <Inner {...this.props} />;
    }
  };
