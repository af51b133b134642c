// A seal with an initial, whose colour follows from the name.

export function Seal({ name }: { name: string }) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  return (
    <span class="seal" style={{ "--hue": hue }} aria-hidden="true">
      {(name.match(/[\p{L}\p{N}]/u)?.[0] ?? letters[0])?.toUpperCase()}
    </span>
  );
}
