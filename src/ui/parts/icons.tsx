const PATHS = {
  metronome: "M9.5 3.5h4l5.5 17H4zM5.2 16.5h12.5M11.5 16.5 20 6",
  // A fermata: the sign that a note is held.
  held: "M3 17a9 10 0 0 1 18 0M12 15a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
  busy: "M14 4v12.5a3.5 3 0 1 1-2-2.7M14 4c.5 3 4 3 4 7",
  good: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M8 12.5l3 3 5-6.5",
  warn: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7.5V13M12 16.2v.3",
  bad: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9 9l6 6M15 9l-6 6",
  quiet: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5.5M12 7.5v.3",
};

export const Icon = ({ name }: { name: keyof typeof PATHS }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

const NOTE_HEIGHTS = [22, 27, 32, 37, 42, 47];

/** Notes that walk down a staff to a fermata, as a crawl walks down the ladder to a hold. */
export const Staff = () => (
  <svg class="staff" viewBox="0 0 400 58" aria-hidden="true">
    <path class="rule" d="M0 12h400M0 22h400M0 32h400M0 42h400M0 52h400" />
    {NOTE_HEIGHTS.map((y, index) => (
      <g transform={`translate(${24 + index * (26 + index * 8)} ${y})`}>
        <ellipse rx="5.4" ry="3.6" transform="rotate(-22)" />
        <path d={y < 32 ? "M-5.2 1v29" : "M5.2 -1v-29"} />
      </g>
    ))}
    <path d="M346 9a9 8 0 0 1 18 0" fill="none" />
    <circle cx="355" cy="7.5" r="0.9" />
  </svg>
);
