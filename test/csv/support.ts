import { readCsv } from "coppice/csv";

export const CLEAN = 'name,age,fare\n"Lee, Ann",22,7.25\nBö,,71.5\nCy,35,8\n';
export const RECORDS = [
  { name: "Lee, Ann", age: 22, fare: 7.25 },
  { name: "Bö", age: null, fare: 71.5 },
  { name: "Cy", age: 35, fare: 8 },
];

export const records = (input, options?) => readCsv(input, options).toRecords();
