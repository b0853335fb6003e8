// Counts the intervals of a bounding tree that hold each point, with a stack in place of recursion.

typedef struct Node {
  float bounds[2];
  struct {
    short left, right;
  } children;
} Node;

// cldbg: launch --global 8 --local 4 --arg points=3.5,1,4.5,9,7,2.5,11,5.5 --arg counts=zeros:8 \
//   --arg nodes=0,10,1,2,0,5,3,4,4,10,-1,-1,0,3,-1,-1,2,5,-1,-1
__kernel void tree_walk(__global const Node *nodes, __global const float *points,
                        __global uint *counts)
{
  float point = points[get_global_id(0)];
  short stack[8];
  int depth = 0;
  uint leaves = 0;
  short index = 0;

  for (;;) {
    Node node = nodes[index];
    if (point < node.bounds[0] || point > node.bounds[1])
      goto pop;
    if (node.children.left >= 0) {
      stack[depth++] = node.children.right;
      index = node.children.left;
      continue;
    }
    leaves++;
  pop:
    if (depth == 0)
      break;
    index = stack[--depth];
  }
  counts[get_global_id(0)] = leaves;
}
