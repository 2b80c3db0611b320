/** What a name was bound to: the dotted path of an import, or null for any other value. */
export type Binding = string[] | null;

export class PythonScope {
  readonly kind: 'module' | 'class' | 'function';
  /** The enclosing classes and functions, outermost first. */
  readonly path: string[];
  readonly bindings = new Map<string, Binding[]>();
  readonly globals = new Set<string>();
  readonly #parent: PythonScope | undefined;
  readonly #module: PythonScope;

  constructor(kind: PythonScope['kind'] = 'module', parent?: PythonScope, name?: string) {
    this.kind = kind;
    this.path = name ? [...(parent?.path ?? []), name] : (parent?.path ?? []);
    this.#parent = parent;
    this.#module = parent ? parent.#module : this;
  }

  bind(name: string, binding: Binding = null): void {
    const { bindings } = this.globals.has(name) ? this.#module : this;
    if (!bindings.get(name)?.push(binding)) bindings.set(name, [binding]);
  }

  /** Python's own rule: the nearest scope that binds the name, leaving out the classes on the way. */
  lookUp(name: string): Binding[] | undefined {
    for (let scope: PythonScope | undefined = this; scope; scope = scope.#parent) {
      if (scope.globals.has(name)) return this.#module.bindings.get(name);
      const found = scope.kind === 'class' && scope !== this ? undefined : scope.bindings.get(name);
      if (found) return found;
    }
    return undefined;
  }

  /** What `name` stands for, if nothing but imports of that one thing bind it. */
  importOf(name: string): string[] | undefined {
    const [first, ...others] = this.lookUp(name) ?? [];
    return first && others.every((other) => String(other) === String(first)) ? first : undefined;
  }
}
