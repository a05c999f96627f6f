// The part of dygraphs that chart.js uses.
declare class Dygraph {
  static defaultInteractionModel: { mousedown: unknown; dblclick: unknown };
  constructor(element: HTMLElement, rows: (Date | number | null)[][], options: object);
  destroy(): void;
  eventToDomCoords(event: MouseEvent): [number, number];
  toDataXCoord(x: number): number;
  toDomXCoord(time: number): number;
  toDomYCoord(value: number): number;
  updateOptions(options: object): void;
  xAxisRange(): [number, number];
}
