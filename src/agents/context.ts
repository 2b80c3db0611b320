/** What a driver is told of the sandbox in which its agent starts, and how it names a setting there. */

export interface DriverContext {
  home: string;
  project: string;
  /** The sandbox's PATH. */
  path: string;
  /** Where the agent's pin is installed. */
  agentDir: string;
  /** `http://127.0.0.1:PORT`, with no path. */
  modelUrl: string;
  /** Set only when the user chose a model. Otherwise leave the agent its default. */
  model: string | undefined;
}

/** An MCP server by its author's name for it. `plugin` is set if the agent got it from one. */
export interface InstalledServer {
  name: string;
  plugin: string | undefined;
}

export interface AgentStart extends DriverContext {
  /** The MCP servers that are installed, for agents that want each one allowed by name. */
  servers: InstalledServer[];
  /** The folders of the plugins that are installed. */
  plugins: string[];
}

export interface Launch extends AgentStart {
  prompt: string;
}

/** A value to set in a config file: JSON, unless its name says TOML or YAML. */
export interface JsonSetting {
  file: string;
  path: string[];
  value: unknown;
}
