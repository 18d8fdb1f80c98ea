/** The version of XGBoost that wrote a file. Where versions read one file differently, Coppice follows that one. */
export class Version {
  constructor(private readonly numbers: ArrayLike<number>) {}

  isBefore(major: number, minor: number): boolean {
    return this.numbers[0] < major || (this.numbers[0] === major && this.numbers[1] < minor);
  }
}
