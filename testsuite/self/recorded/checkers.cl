// cldbg: launch --global 128 --local 64 --arg board=zeros:128 --arg width=41
int row_of(int cell, float width) {
  float rows = cell / width;
  return rows;
}

__kernel void checkers(__global int* board, int width) {
  int cell = get_global_id(0);
  int row = row_of(cell, width);
  int column = cell - row * width;
  board[cell] = column < 2 ? 2 : (row + column) % 2;
}
