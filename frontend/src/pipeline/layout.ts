import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";

export const NODE = { width: 128, height: 46 };

/** Places a graph from top to bottom. Gives its size, the centre of each node, and an SVG path for each edge. */
export function layOut<Edge extends { from: string; to: string }>(ids: string[], edges: Edge[]) {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 14, edgesep: 10, ranksep: 32, marginx: 2 });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    centres: new Map(ids.map((id) => [id, graph.node(id) as Point])),
    paths: edges.map((edge) => ({ edge, path: curve(graph.edge(edge.from, edge.to).points ?? []) })),
  };
}

/** A path along these points, with its corners rounded. */
function curve(points: Point[]) {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return steps.join("");
}
