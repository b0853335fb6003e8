/* For cldbg.threads/. The first two work-groups take turns until a debugger ends the game. Neither
   can go on alone, so they run on two threads, and the order of their moves is certain. */
#include "../include/keep.h"

typedef volatile __global struct {
  int players, moves, turn, is_over;
  uint waits[2]; /* Each player's count rises while it waits. */
} Game;

HELPER int await_turn(Game* volatile game, volatile int player) {
  while (game->turn % 2 != player && !game->is_over)
    ++game->waits[player];
  return game->turn;
}

/* Whether the other player runs during PATIENCE looks at it. */
HELPER int other_runs(Game* game, int player, long patience) {
  const uint before = game->waits[1 - player];
  while (patience-- > 0)
    if (game->waits[1 - player] != before)
      return 1;
  return 0;
}

HELPER void play(Game* volatile game, volatile int player) {
  volatile int4 own = (int4)(player, 10 + player, 20 + player, 30 + player);
  volatile long patience = 0;
  volatile int turn = 0, has_run = 0;
  while (!game->is_over) {
    turn = await_turn(game, player);              /* the wait */
    has_run = other_runs(game, player, patience); /* the move */
    ++game->moves;                                /* the handover */
    game->turn = turn + 1;
  }
}

__kernel void testkernel(__global int* data) {
  Game* game = (Game*)data;
  const int player = atomic_inc(&game->players);
  if (player < 2)
    play(game, player);
}
