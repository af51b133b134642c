// A sheet that is not yet in play, as a short table.

import type { ComponentChildren } from "preact";
import { plain } from "../forms/schema";
import { equal, isMap, type Json } from "../kit/json";
import { labelOf, word } from "../model/catalogue";
import type { Game } from "../protocol/games";
import { numeral, spell } from "../sheets/spell";
import "./summary.css";

const isBlank = (value: any) =>
  value === undefined || value === null || value === "" || equal(value, []) || equal(value, {});

/** Its numbers come first, side by side. What is blank is left out. */
export function SheetSummary({ game, sheet }: { game: Game; sheet: Json }) {
  const schemaOf = (schema?: Json) => plain(schema ?? {}, game.sheet.$defs);

  /** A level goes by its word, and what someone has written stays as it is. */
  function told(value: any, schema: Json) {
    const level = schema["x-words"] + value;
    if (game.words[level]) return labelOf(level, game);
    return spell(value, schema.enum || schema["x-key-of"] ? game : undefined);
  }

  function row(item: any, schema: Json) {
    if (!isMap(item)) return <li>{told(item, schema)}</li>;
    const details = Object.entries(item)
      .map(([name, value]) => ({ name, value, own: schemaOf(schema.properties?.[name]) }))
      .filter(({ name, value, own }) => name !== "name" && !isBlank(value) && !(value === 0 && own.default === 0))
      .map(({ name, value, own }) =>
        own["x-words"] || own.type === "string" ? told(value, own) : `${labelOf(name, game)}\u00a0${told(value, own)}`,
      );
    return (
      <li>
        {item.name} <small>{details.join(" · ")}</small>
      </li>
    );
  }

  /** The highest first, a line for each level. */
  function byLevel(map: Json, schema: Json) {
    const levels = [...new Set(Object.values<number>(map))].sort((a, b) => b - a);
    const named = (level: number) => Object.keys(map).filter((key) => map[key] === level);
    return levels.map((level) => (
      <li>
        {named(level)
          .map((key) => labelOf(key, game))
          .join(", ")}{" "}
        <small>{told(level, schema)}</small>
      </li>
    ));
  }

  function cell(value: any, schema: Json): ComponentChildren {
    if (Array.isArray(value)) return <ul>{value.map((item) => row(item, schemaOf(schema.items)))}</ul>;
    if (!isMap(value)) return told(value, schema);
    const values = schemaOf(schema.additionalProperties);
    if (values["x-words"]) return <ul>{byLevel(value, values)}</ul>;
    const unusual = Object.entries(value).filter(([key, each]) => each !== schema.default?.[key]);
    return unusual.length > 0 && <Numbers numbers={unusual.map(([key, each]) => [word(key, game), each])} />;
  }

  const given = Object.entries(sheet).filter(([, value]) => !isBlank(value));
  const numbers = given.filter(([, value]) => typeof value === "number");
  const others = given
    .filter(([, value]) => typeof value !== "number")
    .map(([name, value]) => ({ name, content: cell(value, schemaOf(game.sheet.properties[name])) }));
  return (
    <table class="sheet-summary">
      <tbody>
        {numbers.length > 0 && (
          <tr>
            <td colSpan={2}>
              <Numbers numbers={numbers.map(([name, value]) => [labelOf(name, game), value])} />
            </td>
          </tr>
        )}
        {others.map(
          ({ name, content }) =>
            content && (
              <tr>
                <th scope="row">{labelOf(name, game)}</th>
                <td>{content}</td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}

const Numbers = ({ numbers }: { numbers: [label: string, value: number][] }) => (
  <ul class="numbers">
    {numbers.map(([label, value]) => (
      <li>
        <small>{label}</small> <b>{numeral(value)}</b>
      </li>
    ))}
  </ul>
);
