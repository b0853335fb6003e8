// Casts one ray for each pixel at a few spheres, and shades the nearest hit.

typedef struct {
  float3 origin;
  float3 direction;
} Ray;

typedef struct {
  float3 centre;
  float radius;
  float albedo;
} Sphere;

bool intersect(const Ray *ray, __constant Sphere *sphere, float *distance)
{
  float3 to_centre = sphere->centre - ray->origin;
  float along = dot(to_centre, ray->direction);
  float gap = sphere->radius * sphere->radius - dot(to_centre, to_centre) + along * along;
  if (gap < 0.0f)
    return false;
  *distance = along - sqrt(gap);
  return *distance > 0.0f;
}

// cldbg: launch --global 4,4 --local 4,2 --arg count=2 --arg picture=zeros:16 \
//   --arg 'spheres={{0, -1, 6}, 4, 0.75}, {{-1, -1, 2}, 0.9, 0.5}'
__kernel void ray_spheres(__constant Sphere *spheres, int count, __global float *picture)
{
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 screen = (convert_float2(pixel) + 0.5f) / get_global_size(0) - 0.5f;
  Ray ray;
  ray.origin = (float3)(0.0f);
  ray.direction = normalize((float3)(screen, 1.0f));

  float nearest = MAXFLOAT;
  int hit = -1;
  for (int i = 0; i < count; i++) {
    float distance;
    if (intersect(&ray, &spheres[i], &distance) && distance < nearest) {
      nearest = distance;
      hit = i;
    }
  }
  float shade = 0.1f;
  if (hit >= 0) {
    float3 normal = normalize(ray.origin + nearest * ray.direction - spheres[hit].centre);
    shade = spheres[hit].albedo * fmax(-normal.z, 0.0f);
  }
  picture[pixel.y * get_global_size(0) + pixel.x] = shade;
}
