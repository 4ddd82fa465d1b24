// Stand-ins for as much of Unity as the component uses. They have no physics, and turn things only about z.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public float this[int axis] => axis == 0 ? x : y;
        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        public static implicit operator Vector3(Vector2 a) => new Vector3(a.x, a.y, 0);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 zero => new Vector3();
        public float this[int axis]
        {
            get { return axis == 0 ? x : axis == 1 ? y : z; }
            set { this = new Vector3(axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z); }
        }
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator /(Vector3 a, float by) => new Vector3(a.x / by, a.y / by, a.z / by);
    }

    public struct Vector2Int { public int x { get; set; } public int y { get; set; } }
    public struct Vector3Int { public int x { get; set; } public int y { get; set; } public int z { get; set; } }
    public struct Bounds { public Vector3 center, size; }

    public class SerializeField : Attribute { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }

    public class Object
    {
        public string name;
        public bool IsDestroyed;
        private static Object Live(Object thing) => ReferenceEquals(thing, null) || thing.IsDestroyed ? null : thing;
        public static bool operator ==(Object a, Object b) => ReferenceEquals(Live(a), Live(b));
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
    }

    public class GameObject : Object
    {
        public static readonly List<GameObject> All = new List<GameObject>();
        public readonly Transform transform;
        public string tag;
        private readonly List<Component> components = new List<Component>();

        public GameObject(string name)
        {
            this.name = name;
            transform = Add(new Transform());
            All.Add(this);
        }

        public bool activeInHierarchy => !IsDestroyed;
        public static GameObject[] FindGameObjectsWithTag(string tag) =>
            All.Where(thing => thing.tag == tag && thing.activeInHierarchy).ToArray();
        public T[] GetComponents<T>() => components.OfType<T>().ToArray();
        public bool TryGetComponent<T>(out T found) => (found = GetComponents<T>().FirstOrDefault()) != null;

        public T Add<T>(T component) where T : Component
        {
            component.gameObject = this;
            components.Add(component);
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject;
        public bool enabled = true;
        public T[] GetComponents<T>() => gameObject.GetComponents<T>();
    }

    public class MonoBehaviour : Component { }

    /// <summary>Its position, angles and scale are the world's, whatever its parent's are.</summary>
    public class Transform : Component
    {
        public Vector3 position, eulerAngles, lossyScale = new Vector3(1, 1, 1);
        public Transform parent;
        private IEnumerable<Transform> Children =>
            GameObject.All.Select(thing => thing.transform).Where(other => other.parent == this);
        public int childCount => Children.Count();
        public Transform GetChild(int index) => Children.ElementAt(index);
        public int GetSiblingIndex() => GameObject.All.IndexOf(gameObject);

        public Vector3 TransformPoint(Vector3 at) =>
            position + TransformDirection(new Vector3(at.x * lossyScale.x, at.y * lossyScale.y, at.z * lossyScale.z));

        public Vector3 TransformDirection(Vector3 way)
        {
            var cos = (float)Math.Cos(eulerAngles.z * Math.PI / 180);
            var sin = (float)Math.Sin(eulerAngles.z * Math.PI / 180);
            return new Vector3(way.x * cos - way.y * sin, way.x * sin + way.y * cos, way.z);
        }
    }

    public enum RigidbodyType2D { Dynamic, Kinematic, Static }
    public enum CapsuleDirection2D { Vertical, Horizontal }
    public class Rigidbody2D : Component { public RigidbodyType2D bodyType; public Vector2 velocity, linearVelocity; }
    public class Rigidbody : Component { public bool isKinematic; public Vector3 velocity, linearVelocity; }

    public class Collider2D : Component
    {
        public Vector2 offset;
        public bool isTrigger;
        public Rigidbody2D attachedRigidbody => GetComponents<Rigidbody2D>().FirstOrDefault();
    }

    public class BoxCollider2D : Collider2D { public Vector2 size; }
    public class CircleCollider2D : Collider2D { public float radius; }
    public class EdgeCollider2D : Collider2D { public Vector2[] points; }
    public class CapsuleCollider2D : Collider2D { public Vector2 size; public CapsuleDirection2D direction; }

    public class PolygonCollider2D : Collider2D
    {
        public Vector2[] points;
        public int pathCount => 1;
        public Vector2[] GetPath(int index) => points;
    }

    public class CompositeCollider2D : Collider2D
    {
        public Vector2[] Points;
        public int pathCount => 1;
        public int GetPathPointCount(int index) => Points.Length;
        public void GetPath(int index, Vector2[] points) => Points.CopyTo(points, 0);
    }

    public class Collider : Component
    {
        public bool isTrigger;
        public Rigidbody attachedRigidbody => GetComponents<Rigidbody>().FirstOrDefault();
    }

    public class BoxCollider : Collider { public Vector3 center, size; }
    public class SphereCollider : Collider { public Vector3 center; public float radius; }

    public class CapsuleCollider : Collider
    {
        public Vector3 center;
        public float radius, height;
        public int direction;
    }

    public class CharacterController : Collider { public Vector3 center; public float radius, height; }
    public class MeshCollider : Collider { public Mesh sharedMesh; }
    public class Mesh : Object { public Bounds bounds; }

    public static class Application { public static string persistentDataPath => "."; }
    public static class Time { public static float fixedDeltaTime => 0.02f; }

    public static class Mathf
    {
        public static float Clamp(float value, float low, float high) => Math.Min(high, Math.Max(low, value));
    }

    public static class Debug
    {
        public static bool isDebugBuild => true;
        public static void Log(string text) => Console.WriteLine(text);
        public static void LogWarning(string text) => Console.WriteLine($"warning: {text}");
    }

    public static class Input
    {
        public static bool IsHeld;
        public static bool GetButton(string name) => IsHeld && name == "Jump";
        public static float GetAxis(string name) => IsHeld && name == "Horizontal" ? -1 : 0;
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public bool isLoaded => true;
        public GameObject[] GetRootGameObjects() => GameObject.All.Where(one => one.transform.parent == null).ToArray();
    }

    public static class SceneManager
    {
        public static int sceneCount => 1;
        public static Scene GetSceneAt(int index) => new Scene();
    }
}

namespace UnityEngine.InputSystem
{
    public enum InputActionType { Value, Button }
    public class InputActionMap { public string name = "Player"; }

    public class InputAction
    {
        public string name;
        public InputActionType type;
        public InputActionMap actionMap = new InputActionMap();
        public bool enabled => true;
        public bool IsPressed() => Input.IsHeld;
        public object ReadValueAsObject() => Input.IsHeld ? (object)new Vector2(-1, 0) : null;
    }

    public class InputActionAsset : Object, IEnumerable<InputAction>
    {
        public IEnumerator<InputAction> GetEnumerator()
        {
            yield return new InputAction { name = "Jump", type = InputActionType.Button };
            yield return new InputAction { name = "Move stick" };
        }

        System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
