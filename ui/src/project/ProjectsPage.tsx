import { useQuery } from "@tanstack/react-query";
import { FolderOpen, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { copyFromSource, SourceField } from "../aois/CopyExamples";
import { answer, api } from "../api/client";
import { projectsQuery } from "../api/queries";
import type { Project } from "../api/types";
import { Button, Empty, Meter } from "../components/controls";
import { FormDialog, NameField } from "../components/Dialog";
import { toast } from "../components/Toasts";
import { automaticNote, countOf, formatCount, formatShare } from "../format";
import { Page, Pending } from "../shell/Page";
import { projectRoute } from "../shell/routes";
import { includedCount } from "./progress";

export function ProjectsPage() {
  const { data: projects, error } = useQuery(projectsQuery);
  const [creating, setCreating] = useState(false);
  const [, navigate] = useLocation();
  if (!projects) return <Pending error={error} />;

  async function create(form: FormData) {
    const { id } = await answer(api.POST("/api/v1/projects", { body: { name: String(form.get("name")) } }));
    // The project exists by now, so the form cannot be sent again. Its page offers the copy too.
    await copyFromSource(id, form).catch((failure) =>
      toast(`The examples were not copied: ${failure.message}`, "error"),
    );
    navigate(projectRoute(id));
  }

  return (
    <Page title="Projects">
      <header className="page-header">
        <h1>Projects</h1>
        <span className="spacer" />
        <Button icon={Plus} look="primary" onClick={() => setCreating(true)}>
          New project
        </Button>
      </header>
      {projects.length === 0 && (
        <Empty icon={FolderOpen} title="No projects yet">
          <p>
            A project holds one study: its recordings, its areas of interest and its model. Choose New project to start.
          </p>
        </Empty>
      )}
      <ul className="projects">
        {projects.map((project) => (
          <li key={project.id}>
            <ProjectCard project={project} />
          </li>
        ))}
      </ul>
      {creating && (
        <FormDialog title="New project" action="Create" onSubmit={create} onClose={() => setCreating(false)}>
          <NameField />
          {projects.length > 0 && <SourceField projects={projects} />}
        </FormDialog>
      )}
    </Page>
  );
}

export function describeSize(project: Project) {
  if (project.recording_count === 0) return "No recordings yet";
  return `${countOf(project.recording_count, "recording")} · ${countOf(project.fixation_count, "fixation")}`;
}

function ProjectCard({ project }: { project: Project }) {
  const [labelled, total] = [project.labelled_count, includedCount(project)];
  return (
    <Link href={projectRoute(project.id)} className="card">
      <h2 className="clip">{project.name}</h2>
      <p className="muted">{describeSize(project)}</p>
      <Meter label="Labelled" value={labelled} automatic={project.automatic_count} total={total} />
      <small className="row">
        <span className="spacer">
          {formatCount(labelled)} labelled{automaticNote(project.automatic_count)}
        </span>
        {formatShare(labelled / (total || 1))}
      </small>
    </Link>
  );
}
