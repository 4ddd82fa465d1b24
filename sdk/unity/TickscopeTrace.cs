using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.RegularExpressions;
using UnityEngine;
using UnityEngine.SceneManagement;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Tickscope
{
    /// <summary>Logs chosen objects on each physics tick, as a trace for the Tickscope debugger.</summary>
    // Last, so that a line has what the game's scripts did in its tick.
    [DefaultExecutionOrder(32000)]
    public sealed class TickscopeTrace : MonoBehaviour
    {
        public enum ViewPlane { XY, XZ, ZY, YZ }

        [Tooltip("In the persistent data folder. If empty, or in a release, nothing is logged until Begin.")]
        public string path = "run.jsonl";
        [Tooltip("Objects to log. A script may add to them at any time.")]
        public List<GameObject> objects = new List<GameObject>();
        [Tooltip("Objects with these tags are logged too.")]
        public string[] tags = { "Player" };
        [Tooltip("The two coordinates that are drawn: XY for 2D, or XZ for 3D from above.")]
        public ViewPlane plane = ViewPlane.XY;
#if ENABLE_LEGACY_INPUT_MANAGER
        [Tooltip("The Input Manager cannot list its names, so they are given here.")]
        public string[] buttons = { "Jump", "Fire1" };
        public string[] axes = { "Horizontal", "Vertical" };
#endif
#if ENABLE_INPUT_SYSTEM
        public UnityEngine.InputSystem.InputActionAsset actions;
#endif

        private static readonly Regex NotInNames = new Regex("[^A-Za-z0-9_]|^(?=[0-9])");
        private static TickscopeTrace current;

        private readonly Dictionary<GameObject, int> ids = new Dictionary<GameObject, int>();
        private readonly Fields extras = new Fields();
        private Dictionary<GameObject, Vector3> lastPositions = new Dictionary<GameObject, Vector3>();
        private StreamWriter file;
        private long tick;

        /// <summary>Gives the next line an event: <c>Event("hit", new { damage = 3 })</c>.</summary>
        public static void Event(string name, object fields = null)
        {
            if (current != null) Add("@events", new Fields { { "name", name }, { "fields", Values.Copy(fields) } });
        }

        /// <summary>Gives the next line a text for the Events panel.</summary>
        public static void Log(string text) => Add("@log", text ?? "");

        /// <summary>Notes a draw that should be even from 0 to 1, and gives it back.</summary>
        public static float Random(string stream, float result)
        {
            Add("@rng", new Fields { { "stream", stream }, { "result", result } });
            return result;
        }

        /// <summary>Begins a new file, with a new backdrop. Call it after a change of level.</summary>
        public void Begin(string newPath)
        {
            End();
            try
            {
                var fullPath = Path.Combine(Application.persistentDataPath, newPath);
                // The debugger reads the file while it grows. A broken surrogate pair must not throw.
                var stream = new FileStream(fullPath, FileMode.Create, FileAccess.Write, FileShare.Read);
                file = new StreamWriter(stream, new UTF8Encoding(false));
                current = this;
                Debug.Log($"Tickscope is logging to {fullPath}");
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                Debug.LogWarning($"Tickscope cannot write {newPath}: {error.Message}");
            }
        }

        public void End()
        {
            try
            {
                file?.Dispose();
            }
            catch (IOException)
            {
                // Each line was flushed, so this is a failure that has been reported.
            }
            file = null;
            tick = 0;
            ids.Clear();
            extras.Clear();
            lastPositions.Clear();
            if (current == this) current = null;
        }

        private void Awake()
        {
            if (!string.IsNullOrEmpty(path) && Debug.isDebugBuild) Begin(path);
        }

        private void OnDestroy() => End();

        private void FixedUpdate()
        {
            if (file == null) return;
            var members = Members();
            var memberSet = new HashSet<GameObject>(members);
            if (tick == 0) extras["@view"] = View(memberSet);
            var outlines = new Outlines(plane, false);
            foreach (var member in members) outlines.AddTree(member.transform, memberSet);
            var line = new Fields
            {
                { "tick", tick++ },
                { "objects", members.ConvertAll(StateOf) },
                { "@input", Controls() },
                { "@draw", outlines.Shapes },
            };
            foreach (var extra in extras) line.Add(extra.Key, extra.Value);
            extras.Clear();
            lastPositions = members.ToDictionary(member => member, member => member.transform.position);
            try
            {
                file.Write(Values.Write(new StringBuilder(), line).Append('\n').ToString());
                file.Flush();
            }
            catch (IOException error)
            {
                Debug.LogWarning($"Tickscope has stopped logging: {error.Message}");
                End();
            }
        }

        private static void Add(string key, object item)
        {
            if (current == null) return;
            if (!current.extras.ContainsKey(key)) current.extras[key] = new List<object>();
            ((List<object>)current.extras[key]).Add(item);
        }

        private List<GameObject> Members()
        {
            objects.RemoveAll(member => member == null);
            // Unity gives tagged objects in no fixed order, and two runs that are compared need the same ids.
            var tagged = tags.SelectMany(wanted => GameObject.FindGameObjectsWithTag(wanted))
                .OrderBy(member => member.name, StringComparer.Ordinal)
                .ThenBy(member => member.transform.GetSiblingIndex());
            var members = objects.Where(member => member.activeInHierarchy).Union(tagged).ToList();
            foreach (var member in members)
            {
                if (!ids.ContainsKey(member)) ids.Add(member, ids.Count + 1);
            }
            return members.OrderBy(member => ids[member]).ToList();
        }

        private Fields View(HashSet<GameObject> members)
        {
            var backdrop = new Outlines(plane, true);
            for (var index = 0; index < SceneManager.sceneCount; index++)
            {
                var scene = SceneManager.GetSceneAt(index);
                if (!scene.isLoaded) continue;
                foreach (var root in scene.GetRootGameObjects())
                {
                    if (!members.Contains(root)) backdrop.AddTree(root.transform, members);
                }
            }
            return new Fields
            {
                { "rate", Math.Round(1 / Time.fixedDeltaTime) },
                { "plane", plane.ToString().ToLowerInvariant() },
                { "y_up", true },
                { "backdrop", backdrop.Shapes },
            };
        }

        private Fields StateOf(GameObject member)
        {
            var position = member.transform.position;
            var state = new Fields
            {
                { "id", ids[member] },
                { "name", member.name },
                { "position", Values.Copy(position) },
                { "rotation", Values.Copy(member.transform.eulerAngles) },
                { "velocity", Values.Copy(VelocityOf(member, position)) },
            };
            foreach (var script in member.GetComponents<MonoBehaviour>())
            {
                if (script == null || script == this || Values.IsUnitys(script.GetType())) continue;
                var key = script.GetType().Name;
                for (var number = 2; state.ContainsKey(key); number++) key = $"{script.GetType().Name}_{number}";
                state.Add(key, Values.FieldsOf(script, 0));
            }
            return state;
        }

        private Vector3 VelocityOf(GameObject member, Vector3 position)
        {
            var isFlat = member.TryGetComponent(out Rigidbody2D flat) && flat.bodyType == RigidbodyType2D.Dynamic;
            var isSolid = member.TryGetComponent(out Rigidbody solid) && !solid.isKinematic;
#if UNITY_6000_0_OR_NEWER
            if (isFlat) return flat.linearVelocity;
            if (isSolid) return solid.linearVelocity;
#else
            if (isFlat) return flat.velocity;
            if (isSolid) return solid.velocity;
#endif
            if (!lastPositions.TryGetValue(member, out var last)) return Vector3.zero;
            return (position - last) / Time.fixedDeltaTime;
        }

        private Fields Controls()
        {
            var input = new Fields();
#if ENABLE_LEGACY_INPUT_MANAGER
            try
            {
                foreach (var button in buttons) input[button] = Input.GetButton(button);
                foreach (var axis in axes) input[axis] = Input.GetAxis(axis);
            }
            catch (ArgumentException error)
            {
                Debug.LogWarning($"Tickscope has stopped logging the Input Manager: {error.Message}");
                buttons = axes = new string[0];
            }
#endif
#if ENABLE_INPUT_SYSTEM
            foreach (var action in actions == null ? Enumerable.Empty<UnityEngine.InputSystem.InputAction>() : actions)
            {
                // The UI map's pointers are in pixels, which no axis can hold.
                if (!action.enabled || action.actionMap.name == "UI") continue;
                if (action.type == UnityEngine.InputSystem.InputActionType.Button)
                {
                    input[action.name] = action.IsPressed();
                    continue;
                }
                var value = action.ReadValueAsObject();
                if (value is float strength) input[action.name] = Mathf.Clamp(strength, -1, 1);
                if (!(value is Vector2 stick)) continue;
                input[action.name + "_x"] = Mathf.Clamp(stick.x, -1, 1);
                input[action.name + "_y"] = Mathf.Clamp(stick.y, -1, 1);
            }
#endif
            // The debugger's conditions name a control, as in `input.Jump`.
            var named = new Fields();
            foreach (var control in input) named[NotInNames.Replace(control.Key, "_")] = control.Value;
            return named;
        }

        /// <summary>Gathers colliders as the debugger's shapes, projected on a plane.</summary>
        private sealed class Outlines
        {
            private const int RoundSides = 24;
            private const double LineWidth = 0.05;
            private static readonly int[] StaticColor = { 128, 136, 148, 160 };
            private static readonly int[] BodyColor = { 80, 160, 255, 200 };
            private static readonly int[] TriggerColor = { 255, 200, 60, 90 };

            private readonly int across, along;
            private readonly bool isBackdrop;
            private int[] color;

            public Outlines(ViewPlane plane, bool isBackdrop)
            {
                across = plane.ToString()[0] - 'X';
                along = plane.ToString()[1] - 'X';
                this.isBackdrop = isBackdrop;
            }

            public List<Fields> Shapes { get; } = new List<Fields>();

            /// <summary>The colliders on and below a transform, but for those of other logged objects.</summary>
            public void AddTree(Transform root, HashSet<GameObject> members)
            {
                if (!root.gameObject.activeInHierarchy) return;
                foreach (var collider in root.GetComponents<Collider2D>())
                {
                    var body = collider.attachedRigidbody;
                    var moves = body != null && body.bodyType != RigidbodyType2D.Static;
                    if (collider.enabled && Choose(moves, collider.isTrigger)) Add(collider, root);
                }
                foreach (var collider in root.GetComponents<Collider>())
                {
                    var moves = collider.attachedRigidbody != null || collider is CharacterController;
                    if (collider.enabled && Choose(moves, collider.isTrigger)) Add(collider, root);
                }
                for (var index = 0; index < root.childCount; index++)
                {
                    var child = root.GetChild(index);
                    if (!members.Contains(child.gameObject)) AddTree(child, members);
                }
            }

            /// <summary>Picks the next shape's colour, and says whether the shape belongs here.</summary>
            private bool Choose(bool moves, bool isTrigger)
            {
                color = isTrigger ? TriggerColor : isBackdrop ? StaticColor : BodyColor;
                return !(isBackdrop && moves);
            }

            private void Add(Collider2D collider, Transform place)
            {
                var scale = ScaleOf(place);
                var center = place.TransformPoint(collider.offset);
                Func<IEnumerable<Vector2>, List<Vector2>> placed = points =>
                    points.Select(point => Project(place.TransformPoint(point + collider.offset))).ToList();
                if (collider is BoxCollider2D box) AddBox(place, box.offset, box.size);
                else if (collider is EdgeCollider2D edge) AddLine(placed(edge.points));
                else if (collider is CircleCollider2D circle)
                {
                    AddCircle(center, circle.radius * Math.Max(scale.x, scale.y));
                }
                else if (collider is CapsuleCollider2D capsule)
                {
                    var axis = capsule.direction == CapsuleDirection2D.Vertical ? 1 : 0;
                    var radius = capsule.size[1 - axis] * scale[1 - axis] / 2;
                    AddCapsule(place, center, axis, capsule.size[axis] * scale[axis], radius);
                }
                else if (collider is PolygonCollider2D polygon)
                {
                    for (var path = 0; path < polygon.pathCount; path++) AddLoop(placed(polygon.GetPath(path)));
                }
                else if (collider is CompositeCollider2D composite)
                {
                    for (var path = 0; path < composite.pathCount; path++)
                    {
                        var points = new Vector2[composite.GetPathPointCount(path)];
                        composite.GetPath(path, points);
                        // A composite's paths have its scale already.
                        AddLoop(points.Select(point => Project(center + place.TransformDirection(point))).ToList());
                    }
                }
            }

            private void Add(Collider collider, Transform place)
            {
                var scale = ScaleOf(place);
                if (collider is BoxCollider box) AddBox(place, box.center, box.size);
                else if (collider is SphereCollider sphere)
                {
                    var largest = Math.Max(scale.x, Math.Max(scale.y, scale.z));
                    AddCircle(place.TransformPoint(sphere.center), sphere.radius * largest);
                }
                else if (collider is CapsuleCollider capsule)
                {
                    var axis = capsule.direction;
                    var radius = capsule.radius * Math.Max(scale[(axis + 1) % 3], scale[(axis + 2) % 3]);
                    AddCapsule(place, place.TransformPoint(capsule.center), axis, capsule.height * scale[axis], radius);
                }
                else if (collider is CharacterController walker)
                {
                    var radius = walker.radius * Math.Max(scale.x, scale.z);
                    AddCapsule(place, place.TransformPoint(walker.center), 1, walker.height * scale.y, radius);
                }
                else if (collider is MeshCollider mesh && mesh.sharedMesh != null)
                {
                    // A mesh's vertices cannot be read in a build, unless its import allows that.
                    AddBox(place, mesh.sharedMesh.bounds.center, mesh.sharedMesh.bounds.size);
                }
            }

            private static Vector3 ScaleOf(Transform place)
            {
                var scale = place.lossyScale;
                return new Vector3(Math.Abs(scale.x), Math.Abs(scale.y), Math.Abs(scale.z));
            }

            private Vector2 Project(Vector3 point) => new Vector2(point[across], point[along]);

            private void AddCircle(Vector3 center, float radius)
            {
                var at = Project(center);
                if (!IsFinite(at.x + at.y + radius)) return;
                Add("circle", new Fields { { "center", Pair(at) }, { "radius", Math.Round(radius, 3) } });
            }

            private void AddBox(Transform place, Vector3 center, Vector3 size)
            {
                var points = new List<Vector2>();
                for (var corner = 0; corner < 8; corner++)
                {
                    var point = center;
                    for (var axis = 0; axis < 3; axis++) point[axis] += ((corner >> axis & 1) - 0.5f) * size[axis];
                    points.Add(Project(place.TransformPoint(point)));
                }
                AddPolygon(Hull(points));
            }

            private void AddCapsule(Transform place, Vector3 center, int axis, float height, float radius)
            {
                var reach = Vector3.zero;
                reach[axis] = Math.Max(0, height / 2 - radius);
                reach = place.TransformDirection(reach);
                var points = new List<Vector2>();
                for (var side = 0; side < RoundSides; side++)
                {
                    var angle = 2 * Math.PI * side / RoundSides;
                    var rim = new Vector2(radius * (float)Math.Cos(angle), radius * (float)Math.Sin(angle));
                    points.Add(Project(center + reach) + rim);
                    points.Add(Project(center - reach) + rim);
                }
                AddPolygon(Hull(points));
            }

            /// <summary>The debugger fills only convex polygons, so another is an outline.</summary>
            private void AddLoop(List<Vector2> points)
            {
                if (Hull(points).Count == points.Count) AddPolygon(points);
                else AddLine(points.Concat(points.Take(1)).ToList());
            }

            private void AddPolygon(List<Vector2> points)
            {
                if (points.Count < 3 || !points.All(point => IsFinite(point.x + point.y))) return;
                Add("polygon", new Fields { { "points", points.ConvertAll(Pair) } });
            }

            private void AddLine(List<Vector2> points)
            {
                if (!points.All(point => IsFinite(point.x + point.y))) return;
                Add("line", new Fields { { "points", points.ConvertAll(Pair) }, { "width", LineWidth } });
            }

            private void Add(string kind, Fields shape)
            {
                shape.Add("shape", kind);
                shape.Add("color", color);
                Shapes.Add(shape);
            }

            private static bool IsFinite(float number) => !float.IsNaN(number) && !float.IsInfinity(number);

            private static double[] Pair(Vector2 point) => new[] { Math.Round(point.x, 3), Math.Round(point.y, 3) };

            /// <summary>The convex hull: its lower chain from left to right, and then its upper one back.</summary>
            private static List<Vector2> Hull(List<Vector2> points)
            {
                var sorted = points.OrderBy(point => point.x).ThenBy(point => point.y).ToList();
                var hull = new List<Vector2>();
                for (var chain = 0; chain < 2 && sorted.Count > 0; chain++)
                {
                    var start = hull.Count;
                    foreach (var point in sorted)
                    {
                        while (hull.Count > start + 1 && !TurnsLeft(hull[hull.Count - 2], hull[hull.Count - 1], point))
                        {
                            hull.RemoveAt(hull.Count - 1);
                        }
                        hull.Add(point);
                    }
                    hull.RemoveAt(hull.Count - 1);
                    sorted.Reverse();
                }
                return hull;
            }

            private static bool TurnsLeft(Vector2 from, Vector2 via, Vector2 to) =>
                (via.x - from.x) * (to.y - from.y) > (via.y - from.y) * (to.x - from.x);
        }

        /// <summary>Copies the game's values, and writes them as JSON in any locale.</summary>
        private static class Values
        {
            // Ends a field that holds itself.
            private const int MaxDepth = 6;
            private static readonly Dictionary<Type, List<FieldInfo>> Known = new Dictionary<Type, List<FieldInfo>>();

            public static bool IsUnitys(Type type) =>
                (type.Namespace ?? "").StartsWith("UnityEngine", StringComparison.Ordinal);

            public static object Copy(object value, int depth = 0)
            {
                if (value == null || value is IConvertible) return value;
                // Unity's own comparison knows a destroyed object.
                if (value is UnityEngine.Object thing) return thing == null ? null : thing.name;
                if (value is Vector2Int cell) return new Fields { { "x", cell.x }, { "y", cell.y } };
                if (value is Vector3Int cube) return new Fields { { "x", cube.x }, { "y", cube.y }, { "z", cube.z } };
                if (depth > MaxDepth) return "<too deep>";
                if (value is IDictionary map)
                {
                    var entries = new Fields();
                    foreach (var key in map.Keys)
                    {
                        entries[Convert.ToString(key, CultureInfo.InvariantCulture)] = Copy(map[key], depth + 1);
                    }
                    return entries;
                }
                if (!(value is ICollection items)) return FieldsOf(value, depth);
                return items.Cast<object>().Select(item => Copy(item, depth + 1)).ToList();
            }

            public static Fields FieldsOf(object owner, int depth)
            {
                var fields = new Fields();
                foreach (var field in SerializedFields(owner.GetType()))
                {
                    // The compiler names a property's field `<Name>k__BackingField`.
                    var name = field.Name[0] == '<' ? field.Name.Substring(1, field.Name.IndexOf('>') - 1) : field.Name;
                    if (!fields.ContainsKey(name)) fields.Add(name, Copy(field.GetValue(owner), depth + 1));
                }
                return fields;
            }

            public static StringBuilder Write(StringBuilder text, object value)
            {
                if (value == null) return text.Append("null");
                if (value is bool flag) return text.Append(flag ? "true" : "false");
                if (value is float || value is double)
                {
                    var number = ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture);
                    return char.IsDigit(number[number.Length - 1]) ? text.Append(number) : WriteText(text, number);
                }
                if (value is IConvertible scalar)
                {
                    var isNumber = (value.GetType().IsPrimitive && !(value is char)) || value is decimal;
                    var shown = scalar.ToString(CultureInfo.InvariantCulture);
                    return isNumber ? text.Append(shown) : WriteText(text, shown);
                }
                var start = text.Length + 1;
                if (value is Fields fields)
                {
                    text.Append('{');
                    foreach (var field in fields)
                    {
                        if (text.Length > start) text.Append(',');
                        Write(WriteText(text, field.Key).Append(':'), field.Value);
                    }
                    return text.Append('}');
                }
                text.Append('[');
                foreach (var item in (IEnumerable)value) Write(text.Length > start ? text.Append(',') : text, item);
                return text.Append(']');
            }

            private static StringBuilder WriteText(StringBuilder text, string words)
            {
                text.Append('"');
                foreach (var letter in words)
                {
                    if (letter < ' ') text.Append("\\u").Append(((int)letter).ToString("x4"));
                    else if (letter == '"' || letter == '\\') text.Append('\\').Append(letter);
                    else text.Append(letter);
                }
                return text.Append('"');
            }

            private static List<FieldInfo> SerializedFields(Type type)
            {
                if (Known.TryGetValue(type, out var fields)) return fields;
                const BindingFlags own =
                    BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
                var isAnonymous = type.IsDefined(typeof(CompilerGeneratedAttribute), false);
                fields = new List<FieldInfo>();
                for (var level = type; level != null && level != typeof(MonoBehaviour); level = level.BaseType)
                {
                    fields.AddRange(level.GetFields(own).Where(field => isAnonymous || IsSerialized(field)));
                }
                return Known[type] = fields;
            }

            private static bool IsSerialized(FieldInfo field) =>
                !field.IsDefined(typeof(NonSerializedAttribute), false)
                && !typeof(Delegate).IsAssignableFrom(field.FieldType)
                && (field.IsPublic || field.IsDefined(typeof(SerializeField), false));
        }
    }
}
