// One generation of Conway's game on a torus.

enum State { DEAD, ALIVE };

enum State fate(enum State state, int neighbours)
{
  if (neighbours == 3)
    return ALIVE;
  else if (neighbours == 2)
    return state;
  return DEAD;
}

// cldbg: launch --global 4,4 --local 4,2 --arg board=0,1,0,0,0,0,1,0,1,1,1,0,0,0,0,0 \
//   --arg next=zeros:16
__kernel void game_of_life(__global const uchar *board, __global uchar *next)
{
  const int width = get_global_size(0), height = get_global_size(1);
  const int x = get_global_id(0), y = get_global_id(1);
  enum State state = board[y * width + x];
  int neighbours = -(int)state;

  for (int j = y + height - 1; j <= y + height + 1; j++)
    for (int i = x + width - 1; i <= x + width + 1; i++)
      neighbours += board[j % height * width + i % width];
  state = fate(state, neighbours);
  next[y * width + x] = state;
}
